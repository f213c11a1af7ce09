import { hasGoodSignature, mergeForReal, wordMerge, writeHelperCommit, writeUserCommit } from '../git/committing';
import { LOCAL_PREFIX, shortRefName } from '../git/refs';
import type { GitPlace } from '../git/run';
import { CommitHooks } from './commit-hooks';
import type { Destination } from './destination';
import type { Policy } from './policy';
import { type Draft, makeResult, type Maker, type Result, type Work } from './recipe';
import { refusals, refuse } from './refusals';

function nameForMessage({ ref, head }: Work): string {
  if (!ref) return `commit '${head}'`;
  return `${ref.startsWith(LOCAL_PREFIX) ? 'branch' : 'remote-tracking branch'} '${shortRefName(ref)}'`;
}

/** The message of its one commit, or the first subject above a list of them all. */
function squashMessage({ commits, label }: Work): string {
  const own = commits.filter(({ parents }) => parents.length < 2);
  if (own.length === 1) return own[0]!.message;
  return `${own[0]?.subject ?? `Squash ${label}`}\n\n${own.map(({ subject }) => `* ${subject}\n`).join('')}`;
}

/** Makes real commits, with the user's merge drivers, hooks, identity and signature. It moves no ref. */
export class Committer implements Maker {
  readonly place: GitPlace;
  private readonly hooks: CommitHooks;
  private tip: string;

  constructor(
    private readonly destination: Destination,
    private readonly policy: Policy,
    show: (output: string) => void,
  ) {
    this.place = destination.place;
    this.hooks = new CommitHooks(destination, policy, show);
    this.tip = destination.head;
  }

  /** `tip` is where the branch is now. */
  async make(work: Work, start: string, tip: string): Promise<Result> {
    const { policy } = this;
    this.tip = tip;
    if (policy.verifySignatures && work.method !== 'pick' && !(await hasGoodSignature(this.place, work.head))) {
      refuse(refusals.unsigned(work.label));
    }
    return makeResult(this, work, { start, branch: this.destination.branch, policy });
  }

  merge: Maker['merge'] = (ours, theirs) => mergeForReal(this.place, ours, theirs);

  helperCommit: Maker['helperCommit'] = (tree, parents) => writeHelperCommit(this.place, tree, parents);

  async commit(draft: Draft): Promise<string> {
    const { work, tree, parents, picked } = draft;
    const commit = { tree, parents, message: await this.messageOf(draft), author: picked?.author };
    return writeUserCommit(this.place, await this.hooks.review(commit, work.method), this.policy.sign);
  }

  dispose(): Promise<void> {
    return this.hooks.dispose();
  }

  private async messageOf({ work, parents, picked }: Draft): Promise<string> {
    if (picked) return picked.message;
    if (work.method === 'squash') return squashMessage(work);
    const { branch, checkout } = this.destination;
    const listed = checkout !== undefined && parents[0] === this.tip;
    return wordMerge(this.place, { commit: work.head, what: nameForMessage(work), into: branch, listed });
  }
}
