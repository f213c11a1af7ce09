import DataLoader from 'dataloader';
import { type LineChange, Hunks } from '../git/hunks';
import { ABSENT, isRegularFile, type Version } from '../git/tree-diffs';
import { type Item, type Trees, versionOf, writeNumberedTree } from '../git/trees';
import type { Workbench } from '../history/workbench';
import { type CacheTable, digest } from '../system/cache';
import { once } from '../system/once';
import { remembered } from '../system/remembered';
import { hunksConflict } from './hunk-rule';

/** One file on the three sides of a merge. `base` is in the repository, or absent where both sides add the file. */
export interface Sides {
  base: Version;
  ours: Item;
  theirs: Item;
}

export interface FileFinding {
  /** Git's names for its conflicts. Empty when it merges. */
  kinds: string[];
  /** A merge driver would get to decide. */
  contentMerged: boolean;
}

type FileResult = FileFinding & { version: Version };

const IN_BATCHES = { cache: false, maxBatchSize: 16, batchScheduleFn: setImmediate };

/** Shortened, as the cache holds many. */
function keyOf(...versions: Version[]): string {
  return versions.map((version) => version.slice(3, 27)).join();
}

function isTrivial({ base, ours, theirs }: Sides): boolean {
  return ours.version === base || ours.version === theirs.version;
}

/**
 * Lets git merge single files, many at a time in trees made for the purpose. An answer depends on the three versions
 * alone, so it outlives the commits that it was asked for.
 */
export class FileMerges {
  private readonly storedMerges: CacheTable<FileResult>;
  private readonly storedHunks: CacheTable<LineChange[] | null>;
  private readonly merges = new Map<string, Promise<FileFinding & Item>>();
  private readonly hunks = new Map<Version, Map<Version, Promise<LineChange[] | null>>>();
  private readonly session: Hunks;
  private readonly merger = new DataLoader((batch: readonly Sides[]) => this.mergeAll(batch), IN_BATCHES);
  private readonly differ = new DataLoader((batch: readonly [Version, Item][]) => this.diffAll(batch), IN_BATCHES);

  constructor(
    private readonly bench: Workbench,
    private readonly trees: Trees,
    private readonly overrides: string[],
  ) {
    this.storedMerges = bench.cache.table(`file-merges-${digest(overrides).slice(0, 8)}`, 8);
    this.storedHunks = bench.cache.table('hunks', 8);
    this.session = bench.keep(new Hunks(bench.store));
  }

  async merge(sides: Sides): Promise<FileFinding & Item> {
    const { base, ours, theirs } = sides;
    if (isTrivial(sides)) return { ...theirs, kinds: [], contentMerged: false };
    const key = keyOf(base, ours.version, theirs.version);
    return remembered(this.merges, key, async () => {
      const run = once(async () => {
        await Promise.all([ours.write?.(), theirs.write?.()]);
        return this.merger.load(sides);
      });
      const result = this.storedMerges.get(key) ?? (await run());
      this.storedMerges.set(key, result);
      return { ...result, write: run };
    });
  }

  /** What `merge` would find. Each version is compared with its base once, however many others it meets. */
  async judge(sides: Sides): Promise<FileFinding> {
    const { base, ours, theirs } = sides;
    const mode = ours.version.slice(0, 7);
    const onlyTextDiffers =
      isRegularFile(mode) && theirs.version.startsWith(mode) && (base === ABSENT || base.startsWith(mode));
    if (isTrivial(sides) || !onlyTextDiffers) return this.merge(sides);
    const [ourHunks, theirHunks] = await Promise.all([this.hunksOf(base, ours), this.hunksOf(base, theirs)]);
    const conflicts = ourHunks && theirHunks ? hunksConflict(ourHunks, theirHunks) : undefined;
    return conflicts === undefined ? this.merge(sides) : { kinds: conflicts ? ['contents'] : [], contentMerged: true };
  }

  private hunksOf(base: Version, item: Item): Promise<LineChange[] | null> {
    const fromBase = remembered(this.hunks, base, () => new Map<Version, Promise<LineChange[] | null>>());
    return remembered(fromBase, item.version, async () => {
      const key = keyOf(base, item.version);
      const stored = this.storedHunks.get(key);
      if (stored !== undefined) return stored;
      await item.write?.();
      const hunks = await this.differ.load([base, item]);
      this.storedHunks.set(key, hunks);
      return hunks;
    });
  }

  private async diffAll(batch: readonly [Version, Item][]): Promise<(LineChange[] | null)[]> {
    const [from, to] = await Promise.all([
      writeNumberedTree(
        this.bench.store,
        batch.map(([base]) => base),
      ),
      writeNumberedTree(
        this.bench.store,
        batch.map(([, { version }]) => version),
      ),
    ]);
    const byPlace = new Map([...(await this.session.between(from, to))].map(([name, hunks]) => [Number(name), hunks]));
    return batch.map((_, i) => byPlace.get(i) ?? null);
  }

  private async mergeAll(batch: readonly Sides[]): Promise<FileResult[]> {
    const { store } = this.bench;
    const commit = async (pick: (sides: Sides) => Version, parents: string[]): Promise<string> =>
      store.writeCommit({ tree: await writeNumberedTree(store, batch.map(pick)), parents, time: parents.length + 1 });
    const start = await commit(({ base }) => base, []);
    const [ours, theirs] = await Promise.all([
      commit((sides) => sides.ours.version, [start]),
      commit((sides) => sides.theirs.version, [start]),
    ]);
    const { tree, conflicts, contentMerged } = await this.bench.merge(ours, theirs, this.overrides);
    return (await this.trees.read(tree)).map((entry, i) => {
      const isHere = (path: string): boolean => Number(path) === i;
      return {
        version: versionOf(entry),
        kinds: conflicts.filter(({ paths }) => paths.some(isHere)).map(({ kind }) => kind),
        contentMerged: contentMerged.some(isHere),
      };
    });
  }
}
