import { shortOid } from '../../shared/text';
import { type AuthoredCommit, findMergeBase, readEmptyTree, readTree } from '../git/ancestry';
import type { MergeResult } from '../git/merge-tree';
import { displayPath } from '../git/paths';
import type { GitPlace } from '../git/run';
import type { Policy } from './policy';
import { refusals, refuse } from './refusals';

/** Commits to bring to a branch, and how. */
export interface Work {
  method: 'merge' | 'squash' | 'pick';
  label: string;
  head: string;
  /** The full name of the branch that `head` is the tip of. */
  ref?: string;
  /** Those that the branch gains, oldest first. */
  commits: AuthoredCommit[];
}

export interface Draft {
  work: Work;
  tree: string;
  parents: string[];
  /** The commit that it is a copy of. */
  picked?: AuthoredCommit;
}

/** Makes merges and commits: in a throwaway store for a plan, and in the repository for real. */
export interface Maker {
  place: GitPlace;
  merge(ours: string, theirs: string): Promise<MergeResult>;
  helperCommit(tree: string, parents: string[]): Promise<string>;
  commit(draft: Draft): Promise<string>;
}

export interface Result {
  /** Equal to the start when there is nothing to bring. */
  head: string;
  /** Whether it has new commits, rather than being a fast-forward. */
  made: boolean;
  /** Picked commits that change nothing any more. */
  dropped: AuthoredCommit[];
}

async function mergeCleanly(merging: Promise<MergeResult>, what: string, branch: string): Promise<string> {
  const merge = await merging;
  return merge.clean ? merge.tree : refuse(refusals.conflict(what, branch, merge.paths.map(displayPath)));
}

/** Git before 2.40 takes no merge base, so a helper commit makes the picked commit's parent the base. */
async function mergePick(
  maker: Maker,
  onto: string,
  { oid, tree, parents: [parent] }: AuthoredCommit,
): Promise<MergeResult> {
  const base = parent ?? (await maker.helperCommit(await readEmptyTree(maker.place), []));
  return maker.merge(await maker.helperCommit(onto, [base]), parent ? oid : await maker.helperCommit(tree, [base]));
}

async function pick(maker: Maker, work: Work, start: string, branch: string): Promise<Result> {
  const dropped: AuthoredCommit[] = [];
  let head = start;
  for (const picked of work.commits) {
    const onto = await readTree(maker.place, head);
    const tree = await mergeCleanly(
      mergePick(maker, onto, picked),
      `${shortOid(picked.oid)} (${picked.subject})`,
      branch,
    );
    if (tree === onto) dropped.push(picked);
    else head = await maker.commit({ work, tree, parents: [head], picked });
  }
  return { head, made: head !== start, dropped };
}

/** The commit that `branch` would be at with `work` on top of `start`. No ref and no file changes. */
export async function makeResult(
  maker: Maker,
  work: Work,
  { start, branch, policy }: { start: string; branch: string; policy: Policy },
): Promise<Result> {
  if (work.method === 'pick') return pick(maker, work, start, branch);
  const at = (head: string, made = false): Result => ({ head, made, dropped: [] });
  const base = await findMergeBase(maker.place, start, work.head);
  if (!base) refuse(refusals.unrelated(work.label, branch));
  if (base === work.head) return at(start);
  if (work.method === 'merge') {
    if (base === start && policy.fastForward !== 'never') return at(work.head);
    if (policy.fastForward === 'only') refuse(refusals.notFastForward(work.label, branch));
  }
  const tree = await mergeCleanly(maker.merge(start, work.head), work.label, branch);
  if (work.method === 'merge') return at(await maker.commit({ work, tree, parents: [start, work.head] }), true);
  if (tree === (await readTree(maker.place, start))) return at(start);
  return at(await maker.commit({ work, tree, parents: [start] }), true);
}
