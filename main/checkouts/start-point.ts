import type { Refusal } from '../../shared/operations';
import { shortOid } from '../../shared/text';
import { findCommit, isAncestor } from '../git/ancestry';
import { placeOf } from '../git/common-dir';
import { branchAt, gitDirAt } from '../git/git-dirs';
import { LOCAL_PREFIX, readRefs, type Ref } from '../git/refs';
import type { GitPlace } from '../git/run';
import { type BranchStart, readDefaultBranchSetting } from '../git/worktree-add';
import { decideTrunk } from '../inventory/trunk';
import { isRemoteCopy } from '../verdicts/origin';

const REMOTE_PREFIX = 'refs/remotes/';

/** Where a worktree's branch comes from. */
export interface Origin {
  /** Absent when the branch exists. */
  start?: BranchStart & { name: string };
  commit: string;
}

interface BranchWish {
  commonDir: string;
  branch: string;
  from?: string;
  /** Where `from` is resolved, which matters for HEAD. */
  folder: string;
}

type Refs = Map<string, Ref>;

function refuse(code: string, message: string, remedy: string): { refusal: Refusal } {
  return { refusal: { code, message, remedy } };
}

function startAt(ref: Ref, branch: string): Origin {
  const start = { revision: ref.ref, name: ref.name, commit: ref.head, track: isRemoteCopy(ref, branch) };
  return { start, commit: ref.head };
}

/** `origin/fix` means the branch `fix`, started from that remote's copy. */
export function asRemoteBranch(refs: Refs, name: string): { branch: string; from: string } | undefined {
  const ref = refs.has(LOCAL_PREFIX + name) ? undefined : refs.get(REMOTE_PREFIX + name);
  if (!ref || ref.pointsAt) return undefined;
  return { branch: name.slice(name.indexOf('/') + 1), from: ref.ref };
}

/** The trunk's upstream when the trunk is only behind it. A set asks many repositories, so git runs only if it must. */
async function readFresherTrunk(repo: GitPlace, refs: Refs): Promise<Ref | undefined> {
  const primaryBranch = await branchAt(repo.cwd);
  let trunk = decideTrunk(refs, new Map(), primaryBranch);
  if (trunk.source !== 'remote_head' && [...refs.keys()].filter((ref) => ref.startsWith(LOCAL_PREFIX)).length > 1) {
    trunk = decideTrunk(refs, new Map([['init.defaultbranch', await readDefaultBranchSetting(repo)]]), primaryBranch);
  }
  const { local, upstream } = trunk;
  if (!local || !upstream || local.head === upstream.head) return local ?? upstream;
  return (await isAncestor(repo, local.head, upstream.head)) ? upstream : local;
}

async function startFrom(wish: BranchWish, from: string, refs: Refs): Promise<Origin | undefined> {
  const named = ['', LOCAL_PREFIX, REMOTE_PREFIX].map((prefix) => refs.get(prefix + from)).find(Boolean);
  if (named) return startAt(refs.get(named.pointsAt ?? '') ?? named, wish.branch);
  const gitDir = from === 'HEAD' ? gitDirAt(wish.folder) : undefined;
  const current = gitDir && refs.get(LOCAL_PREFIX + (await branchAt(gitDir)));
  if (current) return startAt(current, wish.branch);
  const commit = await findCommit({ cwd: wish.folder }, from);
  if (!commit) return undefined;
  const name = from === 'HEAD' || from === commit ? shortOid(commit) : from;
  return { start: { revision: commit, name, commit, track: false }, commit };
}

/** The branch itself if it exists, else `from`, else its copy on a remote, else the fresher trunk. */
export async function chooseOrigin(wish: BranchWish, known?: Refs): Promise<Origin | { refusal: Refusal }> {
  const { branch, from } = wish;
  const repo = placeOf(wish.commonDir);
  const refs = known ?? new Map((await readRefs(repo)).refs.map((ref) => [ref.ref, ref]));
  const existing = refs.get(LOCAL_PREFIX + branch);
  if (existing && from === undefined) return { commit: existing.head };
  if (existing) {
    const message = `The branch ${branch} exists already, so it cannot start from ${from}.`;
    return refuse('branch_exists', message, 'Leave out --from to check it out as it is, or choose another name.');
  }
  const wanted = LOCAL_PREFIX + branch;
  const clash = [...refs.values()].find(({ ref }) => ref.startsWith(`${wanted}/`) || wanted.startsWith(`${ref}/`));
  if (clash) {
    const message = `Git cannot have a branch ${branch} beside the branch ${clash.name}.`;
    return refuse('branch_name_taken', message, 'Choose another name.');
  }
  if (from !== undefined) {
    const origin = await startFrom(wish, from, refs);
    return origin ?? refuse('not_found', `There is no branch, tag or commit ${from}.`, 'Check the name, or fetch.');
  }

  const copies = [...refs.values()].filter((ref) => isRemoteCopy(ref, branch));
  const copy = copies.length === 1 ? copies[0] : refs.get(`${REMOTE_PREFIX}origin/${branch}`);
  if (!copy && copies.length > 1) {
    const message = `${branch} could mean ${copies.map(({ name }) => name).join(' and ')}.`;
    return refuse('ambiguous_target', message, 'Choose one with --from.');
  }
  const ref = copy ?? (await readFresherTrunk(repo, refs));
  const origin = ref ? startAt(ref, branch) : await startFrom(wish, 'HEAD', refs);
  return origin ?? refuse('no_commit', 'The repository has no commit to branch from.', 'Make a first commit.');
}

export function describeOrigin(branch: string, { start, commit }: Origin): string {
  if (!start) return `the existing branch ${branch} (${shortOid(commit)})`;
  const at = start.name === shortOid(commit) ? start.name : `${start.name} (${shortOid(commit)})`;
  return `a new branch ${branch} ${start.track ? 'that tracks' : 'from'} ${at}`;
}
