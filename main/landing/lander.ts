import { shortOid } from '../../shared/text';
import { mayHaveHook, runHook } from '../git/hooks';
import type { DraftItem, Run } from '../operations/operation';
import { Committer } from './committer';
import { type Destination, findStart } from './destination';
import { BRANCH_MOVE, carryOutMove, prepareMove } from './move';
import type { Policy } from './policy';
import type { Result, Work } from './recipe';
import { refuse } from './refusals';

export interface Landing {
  item: DraftItem;
  work: Work;
  /** Throws to keep the branch from moving to `result`. */
  approve?(result: string): Promise<void>;
}

const VERBS: Record<Work['method'], string> = { merge: 'Merged into', squash: 'Squashed into', pick: 'Picked onto' };
const MOST_TRIES = 3;

/** Lands work on one branch: makes the result, then moves the branch to it in a journalled step. */
export class Lander {
  /** How often someone else has moved the branch. */
  surprises = 0;
  /** Where the branch was last seen. */
  private tip: string;
  private readonly committer: Committer;
  private current?: string;

  constructor(
    private destination: Destination,
    private readonly policy: Policy,
    private readonly run: Run,
  ) {
    this.tip = destination.head;
    this.committer = new Committer(destination, policy, this.show);
  }

  /** Gives the item its outcome and says whether it landed, or throws with nothing changed. */
  async land({ item, work, approve }: Landing): Promise<boolean> {
    const { branch, place } = this.destination;
    this.current = item.id;
    this.run.emit({ type: 'step', item: item.id, state: 'started' });
    for (let tries = 1; ; tries++) {
      const before = this.tip;
      const { start, refusals: standing } = await findStart(this.destination.inventory, branch, before);
      if (standing[0]) refuse(standing[0]);
      const result = await this.committer.make(work, start, before);
      if (result.head === before) {
        this.run.report(item, 'done', `${branch} has it already.`);
        return true;
      }
      await approve?.(result.head);

      const { move, destination, refusals } = await prepareMove(place.cwd, { branch, before, after: result.head });
      this.destination = destination;
      this.tip = destination.head;
      // The result was made for a tip that is gone, so it is made again.
      if (this.tip !== before && tries < MOST_TRIES) {
        this.surprises++;
        continue;
      }
      if (refusals[0]) refuse(refusals[0]);
      const act = async (): Promise<{ message: string }> => {
        this.show(await carryOutMove(move, `${work.method === 'pick' ? 'cherry-pick' : 'merge'} ${work.label}`));
        return { message: this.describe(work, result) };
      };
      if (!(await this.run.step(item, move, act, BRANCH_MOVE))) return false;
      this.tip = result.head;
      if (result.made && work.method !== 'merge') await this.tellPostCommit();
      return true;
    }
  }

  dispose(): Promise<void> {
    return this.committer.dispose();
  }

  private readonly show = (text: string): void => {
    if (text) this.run.emit({ type: 'output', item: this.current, text });
  };

  private describe({ method }: Work, { head, made }: Result): string {
    const { branch } = this.destination;
    return made ? `${VERBS[method]} ${branch} as ${shortOid(head)}.` : `Fast-forwarded ${branch} to ${shortOid(head)}.`;
  }

  private async tellPostCommit(): Promise<void> {
    const { checkout } = this.destination;
    if (!checkout || !mayHaveHook(this.policy.config, this.policy.hooksFolder, 'post-commit')) return;
    this.show((await runHook({ cwd: checkout.path }, 'post-commit')).output);
  }
}
