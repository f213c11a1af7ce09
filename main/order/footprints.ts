import { type BytePath, foldersAbove } from '../git/paths';
import { ABSENT, isFolder, type PathChange, TreeDiffs } from '../git/tree-diffs';
import type { Workbench } from '../history/workbench';
import { remembered } from '../system/batch';
import type { CacheTable } from '../system/cache';
import type { Tip } from './simulator';

/** Where a row can meet others once it has landed on the trunk. */
export interface Footprint {
  /** The files that it changes, and the folders that it empties. */
  paths: BytePath[];
  /** Those that it only edits, from the very version that the trunk has. */
  plain: BytePath[];
  added: BytePath[];
  /** The trunk has moved, deleted or already made some of what it touches, so its paths do not bound its reach. */
  unbounded: boolean;
}

function shapeOf(changes: PathChange[]): string {
  return changes.map(({ path, from, to }) => `${Number(from === ABSENT)}${Number(to === ABSENT)}${path}`).join('\0');
}

function footprintOf(own: PathChange[], landed: PathChange[]): Footprint {
  const marks = (changes: PathChange[]): PathChange[] => changes.filter(({ to }) => !isFolder(to));
  const starts = new Map(marks(own).map(({ path, from }) => [path, from]));
  const pathsWhere = (holds: (change: PathChange) => boolean): BytePath[] =>
    marks(landed)
      .filter(holds)
      .map(({ path }) => path);
  // A folder that the trunk has deleted shows as changed in one and as new in the other.
  const revived = new Set(landed.filter(({ from, to }) => from === ABSENT && isFolder(to)).map(({ path }) => path));
  return {
    paths: [...new Set([...starts.keys(), ...pathsWhere(() => true)])],
    plain: pathsWhere(({ path, from, to }) => from !== ABSENT && to !== ABSENT && starts.get(path) === from),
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
    this.stored = bench.cache.table('footprints');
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

/** Two rows, by their places in the list, that have to be merged to know whether they conflict. */
export interface Meeting {
  first: number;
  second: number;
  /** They meet only in plain edits, so it does not matter which lands first. */
  symmetric: boolean;
}

/**
 * The pairs that can interact. All others are clean: no path of one equals or lies under a path of the other, or a
 * folder that it empties, and they share no commit that would move their merge base.
 */
export function findMeetings(rows: { footprint: Footprint; own: unknown[] }[]): Meeting[] {
  const meetings = new Map<number, Meeting>();
  const meet = (a: number, b: number, symmetric: boolean): void => {
    if (a === b) return;
    const [first, second] = a < b ? [a, b] : [b, a];
    remembered(meetings, first * rows.length + second, () => ({ first, second, symmetric })).symmetric &&= symmetric;
  };

  const plain = rows.map(({ footprint }) => new Set(footprint.plain));
  const users = new Map<unknown, number[]>();
  for (const [i, { footprint, own }] of rows.entries()) {
    for (const key of [...footprint.paths, ...own]) remembered(users, key, () => []).push(i);
  }
  for (const [i, { footprint, own }] of rows.entries()) {
    if (footprint.unbounded) for (const other of rows.keys()) meet(i, other, false);
    for (const path of footprint.paths) {
      for (const other of users.get(path)!) meet(i, other, plain[i]!.has(path) && plain[other]!.has(path));
    }
    for (const key of new Set([...own, ...footprint.paths.flatMap(foldersAbove)])) {
      for (const other of users.get(key) ?? []) meet(i, other, false);
    }
  }
  return [...meetings.values()].sort((a, b) => a.first - b.first || a.second - b.second);
}
