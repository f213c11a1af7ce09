import type { LineRange, OtherChange } from '../../shared/agents';
import { conflictRanges, type Hunk, readHunks } from '../git/changed-lines';
import type { BytePath } from '../git/paths';
import type { Commit } from '../history/graph';
import type { Workbench } from '../history/workbench';
import { remembered } from '../system/batch';
import { digest } from '../system/cache';
import type { Side } from './sides';
import { snapshotTree } from './snapshot-tree';

type Clash = Pick<OtherChange, 'conflicts' | 'conflict_lines'>;

// Later than any real commit, and fixed, so that the same files give the same ids.
const SIMULATED_AT = 4_000_000_000;

/** Compares what worktrees do to a file. Each question is asked alone, and git answers them in batches. */
export class Comparison {
  private readonly tips = new Map<Side, Promise<string>>();
  private readonly landings = new Map<Side, Promise<string>>();

  constructor(
    private readonly bench: Workbench,
    private readonly trunk: Commit,
  ) {}

  async changedLines(side: Side, path: BytePath): Promise<LineRange[]> {
    const from = (side.committed.includes(path) ? side.fork : side.head).oid;
    const to = await this.tipOf(side);
    return this.cached([path, from, to], async () => (await this.hunks(path, from, to)).map(({ range }) => range));
  }

  /** Lands both on the trunk first, so that what the trunk did between their forks is nobody's conflict. */
  async clash(own: Side, other: Side, path: BytePath): Promise<Clash> {
    const tips = await Promise.all([this.tipOf(own), this.tipOf(other)]);
    return this.cached([path, this.trunk.oid, own.fork.oid, other.fork.oid, ...tips], async (): Promise<Clash> => {
      const [ours, theirs] = await Promise.all([this.landingOf(own), this.landingOf(other)]);
      const { tree, paths, conflicts } = await this.bench.merge(ours, theirs);
      if (![paths, ...conflicts.map((conflict) => conflict.paths)].flat().includes(path)) return { conflicts: false };
      const hunks = await this.hunks(path, tips[0], await this.commit(tree, []));
      return { conflicts: true, conflict_lines: conflictRanges(hunks, ours) };
    });
  }

  private async cached<Value>(inputs: string[], find: () => Promise<Value>): Promise<Value> {
    const table = this.bench.cache.table<Value>('checks', 1);
    const key = digest(...inputs);
    const value = table.get(key) ?? (await find());
    table.set(key, value);
    return value;
  }

  private hunks(path: BytePath, from: string, to: string): Promise<Hunk[]> {
    return readHunks(this.bench.store.place, path, from, to);
  }

  /** Its head, with its edits to the files in question. */
  private tipOf(side: Side): Promise<string> {
    return remembered(this.tips, side, async () => {
      const { worktree, head, edited } = side;
      return edited.length === 0 ? head.oid : this.commit(await snapshotTree(this.bench, worktree, edited), [head.oid]);
    });
  }

  private landingOf(side: Side): Promise<string> {
    return remembered(this.landings, side, async () => {
      // With the fork as a parent of the trunk, only what came after the fork is merged.
      const [trunk, tip] = await Promise.all([
        this.commit(this.trunk.tree, [this.trunk.oid, side.fork.oid]),
        this.tipOf(side),
      ]);
      return this.commit((await this.bench.merge(trunk, tip)).tree, [trunk, tip]);
    });
  }

  private commit(tree: string, parents: string[]): Promise<string> {
    return this.bench.store.writeCommit({ tree, parents, time: SIMULATED_AT });
  }
}
