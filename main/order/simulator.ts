import type { MergeMethod } from '../../shared/order';
import type { MergeResult } from '../git/merge-tree';
import { GitError, type GitPlace } from '../git/run';
import { folderVersion, objectOf, type PathChange, TreeDiffs } from '../git/tree-diffs';
import { type Change, type Item, Trees } from '../git/trees';
import type { Commit } from '../history/graph';
import type { Workbench } from '../history/workbench';
import { type CacheTable, digest } from '../system/cache';
import { once } from '../system/once';
import { remembered } from '../system/remembered';
import { Drivers, type Prediction } from './drivers';
import { FileMerges } from './file-merges';
import { mergePlainly } from './plain-merge';

/** A real or simulated commit. Its id is known at once; its objects are made only when git has to read them. */
export interface Tip {
  oid: string;
  tree: string;
  time: number;
  write(): Promise<unknown>;
  /** The tree alone. Absent when git has it already. */
  writeTree?: Item['write'];
}

export interface Outcome extends Prediction {
  /** `ours` after the merge, by the repository's method. */
  landed(): Promise<Tip>;
}

const MERGE_SETTINGS = [
  'merge.directoryrenames',
  'merge.renames',
  'merge.renamelimit',
  'diff.renames',
  'diff.renamelimit',
  // The styles that show the base also leave a few more conflicts standing.
  'merge.conflictstyle',
];
const MOST_CHANGES_HELD = 50_000;

export function tipOf({ oid, tree, committedAt }: Commit): Tip {
  return { oid, tree, time: committedAt, write: async () => {} };
}

/** Files are merged in batches, which one unreadable file spoils. The merge of whole commits then tells whose it is. */
export function unlessGitFails(error: unknown): undefined {
  if (error instanceof GitError) return undefined;
  throw error;
}

/** Predicts merges in the scratch store, under the user's merge settings. No merge driver runs. */
export class Simulator {
  readonly overrides: string[];
  readonly drivers: Drivers;
  readonly files: FileMerges;
  private readonly trees: Trees;
  private readonly diffs: TreeDiffs;
  private readonly storedMerges: CacheTable<MergeResult>;
  private readonly storedChanges: CacheTable<PathChange[]>;
  private readonly changes = new Map<string, Promise<Change[]>>();
  private changesHeld = 0;

  /** `checkout` is where merges would happen. */
  constructor(
    readonly bench: Workbench,
    readonly method: MergeMethod,
    checkout: GitPlace,
  ) {
    const { config } = bench.repo;
    this.overrides = MERGE_SETTINGS.filter((key) => config.has(key)).map((key) => `${key}=${config.get(key)}`);
    this.drivers = new Drivers(bench, checkout);
    this.trees = new Trees(bench.store, bench.blobs);
    this.files = new FileMerges(bench, this.trees, this.overrides);
    this.diffs = bench.keep(new TreeDiffs(() => bench.store.place, { folders: true }));
    this.storedMerges = bench.cache.table(`merges-${digest(this.overrides).slice(0, 8)}`, 16);
    this.storedChanges = bench.cache.table('changes', 16);
  }

  commit(tree: string, parents: Tip[], writeTree?: Item['write']): Tip {
    const time = Math.max(...parents.map((parent) => parent.time)) + 1;
    const commit = { tree, parents: [...new Set(parents.map(({ oid }) => oid))], time };
    const write = once(() =>
      Promise.all([writeTree?.(), this.bench.store.writeCommit(commit), ...parents.map((parent) => parent.write())]),
    );
    return { oid: this.bench.store.idOf(commit), tree, time, write, writeTree };
  }

  /** With the folders. */
  changesBetween(from: Tip, to: Tip): Promise<Change[]> {
    const key = from.tree + to.tree;
    return remembered(this.changes, key, async () => {
      let changes = from.tree === to.tree ? [] : this.storedChanges.get(key);
      if (!changes) {
        await Promise.all([from.write(), to.write()]);
        this.storedChanges.set(key, (changes = await this.diffs.between(from.oid, to.oid)));
      }
      if ((this.changesHeld += changes.length) > MOST_CHANGES_HELD) {
        this.changes.clear();
        this.changesHeld = 0;
      }
      return changes.map((change) => ({ ...change, write: to.writeTree }));
    });
  }

  /** Lets git merge the whole commits, so that the result's objects are in the scratch store. */
  async run(ours: Tip, theirs: Tip, overrides = this.overrides): Promise<MergeResult> {
    await Promise.all([ours.write(), theirs.write()]);
    return this.bench.merge(ours.oid, theirs.oid, overrides);
  }

  /** The same, with conflict markers that show the two sides alone. */
  runForMarkers(ours: Tip, theirs: Tip): Promise<MergeResult> {
    return this.run(
      ours,
      theirs,
      this.overrides.filter((pair) => !pair.startsWith('merge.conflictstyle=')),
    );
  }

  /** Give `base`, a real commit, where it is known to be their only merge base. Most such merges are plain. */
  async merge(ours: Tip, theirs: Tip, base?: Tip): Promise<Outcome> {
    const land = (tree: string, writeTree: Item['write']): Tip =>
      this.commit(tree, this.method === 'squash' ? [ours] : [ours, theirs], writeTree);
    const mergeWhole = async (): Promise<Outcome> => {
      // With the base as its parent, the commits that led to `ours` need not be written.
      const standIn = base && ours.writeTree ? this.commit(ours.tree, [base], ours.writeTree) : ours;
      const run = once(() => this.run(standIn, theirs));
      const key = standIn.oid + theirs.oid;
      const result = this.storedMerges.get(key) ?? (await run());
      this.storedMerges.set(key, { ...result, conflicts: result.conflicts.map((found) => ({ ...found, text: '' })) });
      return { ...(await this.drivers.predict(result)), landed: async () => land(result.tree, run) };
    };

    const root = { version: folderVersion(ours.tree), write: ours.writeTree };
    const plain =
      base &&
      (await mergePlainly(root, await this.changesBetween(base, theirs), this.trees, this.files).catch(unlessGitFails));
    if (!plain) return mergeWhole();
    const landed = async (): Promise<Tip> => {
      // Conflict markers name the two commits, so only the whole merge gives that tree.
      if (!plain.finding.clean) return (await mergeWhole()).landed();
      const { root: merged, changes } = await this.trees.edit(root, plain.files);
      const tree = objectOf(merged.version);
      remembered(this.changes, ours.tree + tree, async () => changes);
      return land(tree, merged.write);
    };
    return { ...(await this.drivers.predict(plain.finding)), landed };
  }
}
