import type { BytePath } from '../git/paths';
import { ABSENT, isEdit, isFolder, type PathChange, TreeDiffs, type Version } from '../git/tree-diffs';
import type { Workbench } from '../history/workbench';
import type { CacheTable } from '../system/cache';
import type { Tip } from './simulator';

/** `from` and `to` are the row's own versions, and `landed` the one once it is on the trunk. */
interface Edit extends PathChange {
  landed: Version;
}

/** Where a row can meet others once it has landed on the trunk. */
export interface Footprint {
  /** The files that it changes, and the folders that it empties. */
  paths: BytePath[];
  /** The files that it only edits. */
  edits: Edit[];
  added: BytePath[];
  /** The trunk has moved, deleted or already made some of what it touches, so its paths do not bound its reach. */
  unbounded: boolean;
}

function shapeOf(changes: PathChange[]): string {
  return changes.map(({ path, from, to }) => `${Number(from === ABSENT)}${Number(to === ABSENT)}${path}`).join('\0');
}

function footprintOf(own: PathChange[], landed: PathChange[]): Footprint {
  const marks = (changes: PathChange[]): PathChange[] => changes.filter(({ to }) => !isFolder(to));
  const ownChanges = new Map(marks(own).map((change) => [change.path, change]));
  const pathsWhere = (holds: (change: PathChange) => boolean): BytePath[] =>
    marks(landed)
      .filter(holds)
      .map(({ path }) => path);
  // A folder that the trunk has deleted shows as changed in one and as new in the other.
  const revived = new Set(landed.filter(({ from, to }) => from === ABSENT && isFolder(to)).map(({ path }) => path));
  return {
    paths: [...new Set([...ownChanges.keys(), ...pathsWhere(() => true)])],
    edits: marks(landed).flatMap((change) => {
      const edit = ownChanges.get(change.path);
      return edit && isEdit(edit) && isEdit(change) ? [{ ...edit, landed: change.to }] : [];
    }),
    added: pathsWhere(({ from }) => from === ABSENT),
    unbounded:
      shapeOf(marks(own)) !== shapeOf(marks(landed)) ||
      own.some(({ path, from }) => from !== ABSENT && revived.has(path)),
  };
}

export class Footprints {
  private readonly diffs: TreeDiffs;
  private readonly stored: CacheTable<Footprint>;

  constructor(bench: Workbench) {
    this.diffs = bench.keep(new TreeDiffs(() => bench.store.place, { folders: true }));
    this.stored = bench.cache.table('footprints', 16);
  }

  /** `landed` is `trunk` after `tip` has landed on it. */
  async of(tip: Tip, bases: Tip[], trunk: Tip, landed: Tip): Promise<Footprint> {
    const key = tip.oid + landed.oid;
    const stored = this.stored.get(key);
    if (stored) return stored;
    await Promise.all([tip.write(), landed.write()]);
    const [own, onTrunk] = await Promise.all([
      this.diffs.between(bases[0]!.oid, tip.oid),
      this.diffs.between(trunk.oid, landed.oid),
    ]);
    const footprint = footprintOf(own, onTrunk);
    footprint.unbounded ||= bases.length > 1;
    this.stored.set(key, footprint);
    return footprint;
  }
}
