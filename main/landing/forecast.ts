import { AgentwtError } from '../../shared/errors';
import type { Refusal } from '../../shared/operations';
import { findMergeBase } from '../git/ancestry';
import type { MergeResult } from '../git/merge-tree';
import { toBytePath } from '../git/paths';
import type { GitPlace } from '../git/run';
import type { PathChange } from '../git/tree-diffs';
import { Workbench } from '../history/workbench';
import { Simulator, type Tip } from '../order/simulator';
import type { Destination } from './destination';
import { readDiff } from './obstacles';
import type { Policy } from './policy';
import { makeResult, type Maker, type Result, type Work } from './recipe';
import { isFailure } from './refusals';

/** What a plan knows of a result. With neither `result` nor `refusal`, only the real merge can tell. */
export interface Forecast {
  result?: Result;
  /** From the start to the result. */
  changes: PathChange[];
  /** Without a result: what the work itself changes. */
  outline?: PathChange[];
  refusal?: Refusal;
  /** Why there is no telling. */
  doubt?: string;
}

/** Works results out in a throwaway store, with no hook and no merge driver. */
export class Forecaster implements Maker {
  private readonly bench: Workbench;
  private readonly simulator: Simulator;
  private time = Math.floor(Date.now() / 1000);

  constructor(
    private readonly destination: Destination,
    private readonly policy: Policy,
  ) {
    this.bench = new Workbench({ ...destination.inventory.repo, config: policy.config }, false);
    this.simulator = new Simulator(this.bench, 'merge', destination.place);
  }

  get place(): GitPlace {
    return this.bench.store.place;
  }

  async merge(ours: string, theirs: string): Promise<MergeResult> {
    const written = (oid: string): Tip => ({ oid, tree: '', time: this.time, write: async () => {} });
    const { conflict, undetermined } = await this.simulator.merge(written(ours), written(theirs));
    const merge = await this.simulator.run(written(ours), written(theirs));
    if (conflict && !this.policy.renormalize) return { ...merge, clean: false, paths: conflict.paths.map(toBytePath) };
    if (merge.clean) return merge;
    const decider = conflict
      ? 'merge.renormalize'
      : undetermined?.cause === 'submodule'
        ? 'A submodule'
        : 'A merge driver';
    const paths = (conflict ?? undetermined)?.paths.join(', ');
    throw new AgentwtError('undetermined', `${decider} decides about ${paths}.`, 'Only the real merge can tell.');
  }

  helperCommit(tree: string, parents: string[]): Promise<string> {
    return this.bench.store.writeCommit({ tree, parents, time: this.time++ });
  }

  commit: Maker['commit'] = ({ tree, parents }) => this.helperCommit(tree, parents);

  async forecast(work: Work, start: string): Promise<Forecast> {
    try {
      const result = await makeResult(this, work, { start, branch: this.destination.branch, policy: this.policy });
      return { result, changes: await readDiff(this.place, start, result.head) };
    } catch (error) {
      // Git fails here in a partial clone, which fetches what it lacks only for the real merge.
      if (isFailure(error, 'undetermined', 'git_failed'))
        return { ...(await this.outline(work, start)), doubt: error.message };
      if (!isFailure(error, 'conflict', 'unrelated', 'not_fast_forward')) throw error;
      return { changes: [], refusal: { code: error.code, message: error.message, remedy: error.remedy } };
    }
  }

  async outline({ method, head, commits }: Work, start: string): Promise<Forecast> {
    const spans =
      method === 'pick'
        ? commits.map(({ oid, parents }) => ({ from: parents[0], to: oid }))
        : [{ from: await findMergeBase(this.place, start, head), to: head }];
    const diffs = await Promise.all(spans.map(({ from, to }) => (from ? this.bench.diff(from, to) : [])));
    return { changes: [], outline: [...new Map(diffs.flat().map((change) => [change.path, change])).values()] };
  }

  dispose(): Promise<void> {
    return this.bench.close();
  }
}
