import type { MergeMethod, Undetermined } from '../../shared/order';
import { MergeAttributes } from '../git/attributes';
import type { MergeMessage, MergeResult } from '../git/merge-tree';
import { type BytePath, displayPath } from '../git/paths';
import type { GitPlace } from '../git/run';
import type { Commit } from '../history/graph';
import type { Workbench } from '../history/workbench';
import { remembered } from '../system/remembered';
import { type CacheTable, digest } from '../system/cache';

/** A real or simulated commit. Its id is known at once; its objects are made only when a merge is not in the cache. */
export interface Tip {
  oid: string;
  tree: string;
  time: number;
  write(): Promise<unknown>;
}

/** What a real merge would do. With neither `conflict` nor `undetermined`, it is clean. */
export interface Outcome {
  conflict?: { paths: string[]; kinds: string[] };
  undetermined?: Omit<Undetermined, 'row'>;
  /** `ours` after the merge, by the repository's method. */
  landed(): Tip;
}

const MERGE_SETTINGS = [
  'merge.directoryrenames',
  'merge.renames',
  'merge.renamelimit',
  'diff.renames',
  'diff.renamelimit',
];

type Finding = Omit<MergeResult, 'tree'>;

/** What is worth caching of a merge, or of its part in some paths. */
function findingOf({ clean, paths, conflicts, contentMerged }: MergeResult, within?: Set<BytePath>): Finding {
  const counts = (path: BytePath): boolean => within?.has(path) ?? true;
  return {
    clean: within ? !paths.some(counts) : clean,
    paths: paths.filter(counts),
    conflicts: conflicts
      .filter((conflict) => !within || conflict.paths.some(counts))
      .map((conflict) => ({ ...conflict, text: '' })),
    contentMerged: contentMerged.filter(counts),
  };
}

export function tipOf({ oid, tree, committedAt }: Commit): Tip {
  return { oid, tree, time: committedAt, write: async () => {} };
}

/** Predicts merges in the scratch store, under the user's rename settings. No merge driver runs. */
export class Simulator {
  private readonly overrides: string[];
  private readonly stored: CacheTable<MergeResult>;
  private readonly storedEdits: CacheTable<Finding>;
  private readonly editMerges = new Map<string, Promise<Omit<Outcome, 'landed'>>>();
  private readonly attributes: MergeAttributes;
  private readonly drivers = new Map<BytePath, Promise<string>>();

  /** `checkout` is where merges would happen, whose attributes name the drivers. */
  constructor(
    readonly bench: Workbench,
    readonly method: MergeMethod,
    checkout: GitPlace,
  ) {
    const { config } = bench.repo;
    this.overrides = MERGE_SETTINGS.filter((key) => config.has(key)).map((key) => `${key}=${config.get(key)}`);
    this.stored = bench.cache.table(`merges-${digest(this.overrides).slice(0, 8)}`, 32);
    this.storedEdits = bench.cache.table('edit-merges', 32);
    this.attributes = bench.keep(new MergeAttributes(checkout));
  }

  /** `writeTree` puts the tree in the scratch store. */
  commit(tree: string, parents: Tip[], writeTree: () => Promise<unknown>): Tip {
    const time = Math.max(...parents.map((parent) => parent.time)) + 1;
    const commit = { tree, parents: [...new Set(parents.map(({ oid }) => oid))], time };
    let writing: Promise<unknown> | undefined;
    const write = async (): Promise<unknown> => {
      // Yielding first keeps a long train from unwinding on the stack.
      await undefined;
      return Promise.all([
        writeTree(),
        this.bench.store.writeCommit(commit),
        ...parents.map((parent) => parent.write()),
      ]);
    };
    return { oid: this.bench.store.idOf(commit), tree, time, write: () => (writing ??= write()) };
  }

  /** Really merges, so that the result's objects are in the scratch store. */
  async run(ours: Tip, theirs: Tip): Promise<MergeResult> {
    await Promise.all([ours.write(), theirs.write()]);
    return this.bench.merge(ours.oid, theirs.oid, this.overrides);
  }

  async merge(ours: Tip, theirs: Tip): Promise<Outcome> {
    const key = ours.oid + theirs.oid;
    let result = this.stored.get(key);
    if (!result) {
      result = await this.run(ours, theirs);
      this.stored.set(key, { ...result, ...findingOf(result) });
    }
    const { tree } = result;
    const parents = this.method === 'squash' ? [ours] : [ours, theirs];
    let landed: Tip | undefined;
    return {
      ...(await this.interpret(result)),
      landed: () => (landed ??= this.commit(tree, parents, () => this.run(ours, theirs))),
    };
  }

  /** A merge that some files' contents decide. `key` stands for those, so the answer outlives the commits. */
  mergeEdits(
    ours: Tip,
    theirs: Tip,
    { key, paths }: { key: string; paths: BytePath[] },
  ): Promise<Omit<Outcome, 'landed'>> {
    return remembered(this.editMerges, key, async () => {
      const finding = this.storedEdits.get(key) ?? findingOf(await this.run(ours, theirs), new Set(paths));
      this.storedEdits.set(key, finding);
      return this.interpret(finding);
    });
  }

  private async driverOf(path: BytePath): Promise<'text' | 'binary' | 'other'> {
    const { config } = this.bench.repo;
    const attribute = await remembered(this.drivers, path, () => this.attributes.of(path));
    const name = attribute === 'unspecified' ? config.get('merge.default') : attribute;
    if (config.has(`merge.${name}.driver`) || name === 'union') return 'other';
    return name === 'unset' || name === 'binary' ? 'binary' : 'text';
  }

  /** The scratch store merges all text alike, so what attributes and submodules would change is worked in here. */
  private async interpret({ clean, paths, conflicts, contentMerged }: Finding): Promise<Omit<Outcome, 'landed'>> {
    const drivers = await Promise.all(contentMerged.map((path) => this.driverOf(path)));
    const binary = contentMerged.filter((_, i) => drivers[i] === 'binary');
    const byDriver = contentMerged.filter((_, i) => drivers[i] === 'other');
    const bySubmodule = conflicts
      .filter(({ kind }) => kind.startsWith('submodule'))
      .flatMap((conflict) => conflict.paths);
    const open = new Set([...byDriver, ...bySubmodule]);

    const isOpen = ({ kind, paths: at }: MergeMessage): boolean =>
      /^(contents|binary|submodule)/.test(kind) && at.some((path) => open.has(path));
    const certain = conflicts.filter((conflict) => !isOpen(conflict));
    if (certain.length > 0 || binary.length > 0 || (!clean && open.size === 0)) {
      const stillConflicted = paths.filter(
        (path) => !open.has(path) || certain.some((other) => other.paths.includes(path)),
      );
      const kinds = [...certain.map(({ kind }) => kind), ...(binary.length > 0 ? ['binary'] : [])];
      return {
        conflict: { paths: [...new Set([...stillConflicted, ...binary])].map(displayPath), kinds: [...new Set(kinds)] },
      };
    }
    if (open.size === 0) return {};
    return {
      undetermined: { paths: [...open].map(displayPath), cause: byDriver.length > 0 ? 'merge_driver' : 'submodule' },
    };
  }
}
