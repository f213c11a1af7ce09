import { messageOf } from '../../shared/errors';
import type { Refusal } from '../../shared/operations';
import { keepDriven } from '../git/committing';
import { mergeCommits, type MergeResult } from '../git/merge-tree';
import { displayPath } from '../git/paths';
import type { GitPlace } from '../git/run';
import { ScratchStore } from '../git/scratch-store';
import type { PathChange } from '../git/tree-diffs';
import type { Destination } from './destination';
import { readDiff } from './obstacles';
import type { Policy } from './policy';
import { Conflict, makeResult, type Maker, type Result, type Work } from './recipe';
import { isFailure } from './refusals';

/** What a plan knows of a result. With neither `result` nor `refusal`, only the real merge can tell. */
export interface Forecast {
  result?: Result;
  /** From the start to the result. */
  changes: PathChange[];
  refusal?: Refusal;
  /** Why there is no telling. */
  doubt?: string;
}

const MERGE_SETTINGS = [
  'merge.renames',
  'merge.renamelimit',
  'merge.directoryrenames',
  'diff.renames',
  'diff.renamelimit',
];

/** Works results out in a throwaway store, with no hook and no merge driver. */
export class Forecaster implements Maker {
  private readonly store: ScratchStore;
  private time = Math.floor(Date.now() / 1000);

  constructor(
    private readonly destination: Destination,
    private readonly policy: Policy,
  ) {
    this.store = new ScratchStore(destination.inventory.repo);
  }

  get place(): GitPlace {
    const { config } = this.policy;
    const overrides = MERGE_SETTINGS.filter((key) => config.has(key)).map((key) => `${key}=${config.get(key)}`);
    return { ...this.store.place, overrides };
  }

  async merge(ours: string, theirs: string): Promise<MergeResult> {
    const [merge] = await mergeCommits(this.place, [{ ours, theirs }]);
    if (merge instanceof Error) throw merge;
    return merge!;
  }

  helperCommit(tree: string, parents: string[]): Promise<string> {
    return this.store.writeCommit({ tree, parents, time: this.time++ });
  }

  commit: Maker['commit'] = ({ tree, parents }) => this.helperCommit(tree, parents);

  async forecast(work: Work, start: string): Promise<Forecast> {
    try {
      const result = await makeResult(this, work, { start, branch: this.destination.branch, policy: this.policy });
      return { result, changes: await readDiff(this.place, start, result.head) };
    } catch (error) {
      // A partial clone fetches what it lacks only for the real merge.
      if (isFailure(error, 'git_failed')) return { changes: [], doubt: messageOf(error) };
      if (!isFailure(error, 'conflict', 'unrelated', 'not_fast_forward')) throw error;
      const doubt = error instanceof Conflict ? await this.doubtAbout(error.merge) : undefined;
      const { code, message, remedy } = error;
      return doubt ? { changes: [], doubt } : { changes: [], refusal: { code, message, remedy } };
    }
  }

  dispose(): Promise<void> {
    return this.store.dispose();
  }

  /** A conflict is not certain where a merge driver, a submodule's history or renormalising may yet resolve it. */
  private async doubtAbout({ paths, conflicts }: MergeResult): Promise<string | undefined> {
    if (paths.length === 0) return undefined;
    const names = paths.map(displayPath).join(', ');
    if (this.policy.config.get('merge.renormalize') === 'true') return `merge.renormalize may resolve ${names}.`;
    const submodules = conflicts
      .filter(({ kind }) => kind.startsWith('submodule'))
      .flatMap((conflict) => conflict.paths);
    const open = new Set([...submodules, ...(await keepDriven(this.destination.place, paths))]);
    return paths.every((path) => open.has(path)) ? `A merge driver or a submodule decides ${names}.` : undefined;
  }
}
