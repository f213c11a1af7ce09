import { mergeCommits, type MergePair, type MergeResult } from '../git/merge-tree';
import { ScratchStore } from '../git/scratch-store';
import { type PathChange, readTreeDiffs } from '../git/tree-diffs';
import type { Repository } from '../inventory/inventory';
import { batched, remembered } from '../system/batch';
import { Cache, type CacheTable } from '../system/cache';

/** The questions that judging asks git about objects. Each is asked alone, and answered in a batch. */
export class Workbench {
  readonly store: ScratchStore;
  readonly cache: Cache;
  private readonly storedDiffs: CacheTable<PathChange[]>;
  private readonly diffs = new Map<string, Promise<PathChange[]>>();
  private readonly merges = new Map<string, Promise<MergeResult>>();

  constructor(
    readonly repo: Repository,
    useCache = true,
  ) {
    this.store = new ScratchStore(repo);
    // A shallow history can deepen, which changes answers without changing any id.
    this.cache = new Cache([repo.commonDir, repo.gitVersion], useCache && !repo.shallow);
    this.storedDiffs = this.cache.table('diffs', 16);
  }

  diff(from: string, to: string): Promise<PathChange[]> {
    const key = from + to;
    return remembered(this.diffs, key, async () => {
      const reverse = await this.diffs.get(to + from);
      if (reverse) return reverse.map((change) => ({ path: change.path, from: change.to, to: change.from }));
      const stored = this.storedDiffs.get(key);
      if (stored) return stored;
      const diff = await this.readDiff({ from, to });
      this.storedDiffs.set(key, diff);
      return diff;
    });
  }

  /** A merge under git's default settings, with no attributes. */
  merge(ours: string, theirs: string): Promise<MergeResult> {
    return remembered(this.merges, ours + theirs, () => this.readMerge({ ours, theirs }));
  }

  async close(): Promise<void> {
    this.cache.save();
    await this.store.dispose();
  }

  private readonly readDiff = batched((pairs: { from: string; to: string }[]) =>
    readTreeDiffs(this.store.place, pairs),
  );

  private readonly readMerge = batched((pairs: MergePair[]) => mergeCommits(this.store.place, pairs));
}
