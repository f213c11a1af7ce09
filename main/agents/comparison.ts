import type { LineRange, OtherChange } from '../../shared/agents';
import type { Settings } from '../../shared/settings';
import { readChangedLines } from '../git/changed-lines';
import { type BytePath, displayPath } from '../git/paths';
import { reaches } from '../history/graph';
import type { Workbench } from '../history/workbench';
import { readChanges } from '../inventory/changes';
import type { Inventory } from '../inventory/inventory';
import { parseHunks } from '../order/clashing-lines';
import { simulatorFor } from '../order/read-order';
import { type Simulator, type Tip, tipOf } from '../order/simulator';
import { type Snapshot, takeSnapshot } from '../order/snapshots';
import { remembered } from '../system/remembered';
import { digest } from '../system/cache';
import type { Side } from './sides';

type Clash = Pick<OtherChange, 'conflicts' | 'conflict_lines'>;

/** Compares what worktrees do to a file, with the merges that the order uses. */
export class Comparison {
  private readonly simulator: Simulator;
  private readonly tips = new Map<Side, Promise<Tip>>();

  constructor(
    inventory: Inventory,
    private readonly settings: Settings,
    private readonly bench: Workbench,
  ) {
    this.simulator = simulatorFor({ inventory, settings, bench });
  }

  async changedLines(side: Side, path: BytePath): Promise<LineRange[]> {
    const from = side.committed.includes(path) ? side.fork : side.head;
    const tip = await this.tipOf(side);
    return this.cached([path, from.oid, tip.oid], async () => {
      await tip.write();
      return readChangedLines(this.bench.store.place, path, from.oid, tip.oid);
    });
  }

  /** Lands both first, so that what the trunk did between their forks is nobody's conflict. */
  async clash(own: Side, other: Side, path: BytePath): Promise<Clash> {
    const [ours, theirs] = await Promise.all([this.land(own, own), this.land(other, own)]);
    const { conflict, undetermined } = await this.simulator.merge(theirs, ours);
    if (!conflict) return { conflicts: undetermined?.paths.includes(displayPath(path)) ? null : false };
    const copy = await this.tipOf(own);
    const lines = await this.cached([path, theirs.oid, ours.oid, copy.oid], () =>
      this.clashingLines(theirs, ours, copy, path),
    );
    if (conflict.paths.includes(displayPath(path))) return { conflicts: true, conflict_lines: lines || [] };
    // Where a merge as text conflicts and the outcome does not say so, a merge driver would decide.
    return { conflicts: lines ? null : false };
  }

  /** Numbered as in `copy`. False: the file merges as text. */
  private async clashingLines(theirs: Tip, ours: Tip, copy: Tip, path: BytePath): Promise<LineRange[] | false> {
    const { tree, paths } = await this.simulator.runForMarkers(theirs, ours);
    if (!paths.includes(path)) return false;
    const linesIn = async (root: string): Promise<string[]> =>
      (await this.bench.blobs.read(`${root}:${path}`))?.toString().split(/\r?\n/) ?? [];
    const [merged, own] = await Promise.all([linesIn(tree), linesIn(copy.tree)]);
    const hunks = parseHunks(merged, own, { other: theirs.oid, row: ours.oid });
    return hunks.map(({ line, row }) => ({ start: line, end: line + Math.max(0, row.length - 1) }));
  }

  private async land(side: Side, { onto }: Side): Promise<Tip> {
    // With the fork as a parent, only what came after it is merged.
    const base = reaches(onto, side.fork)
      ? tipOf(onto)
      : this.simulator.commit(onto.tree, [tipOf(onto), tipOf(side.fork)]);
    return (await this.simulator.merge(base, await this.tipOf(side))).landed();
  }

  /** Its head, with its edits to the files in question. */
  private tipOf(side: Side): Promise<Tip> {
    return remembered(this.tips, side, async () => {
      if (side.edited.length === 0) return tipOf(side.head);
      const { tree, state, write } = await this.snapshotOf(side);
      if (state === 'partial') throw new Error('its edits are too large');
      return this.simulator.commit(tree, [tipOf(side.head)], write);
    });
  }

  private async snapshotOf({ worktree, edited }: Side): Promise<Snapshot> {
    const [source, options] = [{ path: worktree.path, adminDir: worktree.adminDir! }, { noise: this.settings.noise }];
    return takeSnapshot(this.bench, source, { paths: edited, nestedCheckouts: [] }, options).catch(async (error) => {
      // An index with a conflict in another file gives a tree only with that file too.
      const changes = (await readChanges(this.bench.repo, [worktree])).get(worktree.path);
      if (!changes || changes instanceof Error) throw error;
      return takeSnapshot(this.bench, source, changes, options);
    });
  }

  private async cached<Value>(inputs: string[], find: () => Promise<Value>): Promise<Value> {
    const table = this.bench.cache.table<Value>('checks', 1);
    const key = digest(...inputs);
    const value = table.get(key) ?? (await find());
    table.set(key, value);
    return value;
  }
}
