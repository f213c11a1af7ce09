import { visitBlobs } from '../git/blobs';
import { mergeCommits, type MergePair, type MergeResult } from '../git/merge-tree';
import { ScratchStore } from '../git/scratch-store';
import { type PathChange, readTreeDiffs } from '../git/tree-diffs';
import type { Repository } from '../inventory/inventory';
import { batched, remembered } from '../system/batch';
import { Cache, type CacheTable } from '../system/cache';

interface BlobRequest {
  oid: string;
  inspect: (content: Buffer | undefined) => unknown;
}

const LARGEST_INSPECTED_BLOB = 4 * 2 ** 20;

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

  /** Gives what `inspect` makes of a blob, which is `undefined` when it is too large or not at hand. */
  inspectBlob<Finding>(oid: string, inspect: (content: Buffer | undefined) => Finding): Promise<Finding> {
    return this.readBlob({ oid, inspect }) as Promise<Finding>;
  }

  async close(): Promise<void> {
    this.cache.save();
    await this.store.dispose();
  }

  private readonly readDiff = batched((pairs: { from: string; to: string }[]) =>
    readTreeDiffs(this.store.place, pairs),
  );

  private readonly readMerge = batched((pairs: MergePair[]) => mergeCommits(this.store.place, pairs));

  private readonly readBlob = batched(async (requests: BlobRequest[]) => {
    const askers = new Map<string, number[]>();
    for (const [i, { oid }] of requests.entries()) remembered(askers, oid, () => []).push(i);
    const oids = [...askers.keys()];
    const findings: unknown[] = [];
    await visitBlobs(this.store.place, oids, LARGEST_INSPECTED_BLOB, (content, index) => {
      for (const i of askers.get(oids[index]!)!) findings[i] = requests[i]!.inspect(content);
    });
    return findings;
  });
}
