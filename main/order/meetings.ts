import { type BytePath, foldersAbove } from '../git/paths';
import { remembered } from '../system/remembered';
import type { Footprint } from './footprints';

/** Two rows, by their places in the list, that have to be merged to know whether they conflict. */
export interface Meeting {
  first: number;
  second: number;
  /** Present when they meet only in ordinary files that both edit or add, whose contents then decide alone. */
  edited?: BytePath[];
}

// The document lists each conflict twice, and a pair that moves or deletes files costs two merges.
const MOST_MEETINGS = 200_000;
// Enough to fill git's batches, and few enough to bound the memory.
const FILES_AT_ONCE = 4000;

/** Edits of files that an unbounded row knew at its fork, and leaves alone, play no part in any rename. */
function isOutOfReach(
  { unbounded, paths, edits, added }: Footprint,
  { renameTargets, paths: own }: Footprint,
): boolean {
  if (!renameTargets || unbounded || added.length > 0) return false;
  return paths.every((path) => edits.has(path) && !renameTargets.has(path) && !own.includes(path));
}

/**
 * The pairs that can interact. All others are clean: no path of one equals or lies under a path of the other, or a
 * folder that it empties, and they share no commit that would move their merge base.
 */
export function findMeetings(rows: { footprint: Footprint; own: unknown[] }[]): Meeting[] {
  const meetings = new Map<number, Meeting>();
  const meet = (a: number, b: number, edit?: BytePath): void => {
    if (a === b) return;
    const [first, second] = a < b ? [a, b] : [b, a];
    const meeting = remembered(meetings, first * rows.length + second, (): Meeting => ({ first, second, edited: [] }));
    if (edit) meeting.edited?.push(edit);
    else meeting.edited = undefined;
    if (meetings.size > MOST_MEETINGS)
      throw new Error(`more than ${MOST_MEETINGS} pairs of rows change the same files`);
  };

  const users = new Map<unknown, number[]>();
  for (const [i, { footprint, own }] of rows.entries()) {
    for (const key of [...footprint.paths, ...own]) remembered(users, key, () => []).push(i);
  }
  for (const [i, { footprint, own }] of rows.entries()) {
    if (footprint.unbounded) {
      for (const other of rows.keys()) if (!isOutOfReach(rows[other]!.footprint, footprint)) meet(i, other);
    }
    for (const path of footprint.paths) {
      for (const other of users.get(path)!) {
        if (other > i)
          meet(i, other, footprint.edits.has(path) && rows[other]!.footprint.edits.has(path) ? path : undefined);
      }
    }
    for (const key of new Set([...own, ...footprint.paths.flatMap(foldersAbove)])) {
      for (const other of users.get(key) ?? []) meet(i, other);
    }
  }
  return [...meetings.values()].sort((a, b) => a.first - b.first || a.second - b.second);
}

/** Parts of the list, each about as many files as should be merged at once. */
export function inRounds(meetings: Meeting[], rows: { footprint: Footprint }[]): Meeting[][] {
  const rounds: Meeting[][] = [];
  let room = 0;
  for (const meeting of meetings) {
    if (room <= 0) {
      rounds.push([]);
      room = FILES_AT_ONCE;
    }
    rounds.at(-1)!.push(meeting);
    const { edited, first, second } = meeting;
    room -= edited?.length ?? 1 + rows[first]!.footprint.paths.length + rows[second]!.footprint.paths.length;
  }
  return rounds;
}
