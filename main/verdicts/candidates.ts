import { posix } from 'node:path';
import type { BytePath } from '../git/paths';
import { ABSENT, type PathChange, type Version } from '../git/tree-diffs';
import { type Commit, reaches } from '../history/graph';
import type { Line } from '../history/line';
import type { PathIndex, Touch } from './path-index';

/** A commit that may hold a change, with its version of each changed path. */
export interface Candidate {
  commit: Commit;
  versions: Version[];
}

/** Where on a line to look. */
export interface Range {
  line: Line;
  /** A candidate has all of these in its history. */
  after: Commit[];
  /** Only commits that each touch every changed path. */
  atOnce?: boolean;
}

const MOST_RENAME_GUESSES = 20;

/** The position on the line from which touches count. */
export function floorOf({ line, after }: Range): number {
  return Math.max(...after.map((commit) => line.newestReachedBy(commit)));
}

/** The first commit of the line that has all of `after` in its history. */
export function startOf({ line, after }: Range): Commit {
  return line.commits[Math.max(...after.map((commit) => line.entryOf(commit)))]!;
}

/** The files that a commit may have renamed `path` to. */
function renameGuesses(changes: PathChange[], path: BytePath): BytePath[] {
  const old = changes.find((change) => change.path === path)?.from;
  const added = changes.filter(({ from }) => from === ABSENT);
  const identical = added.filter(({ to }) => to === old);
  const namesakes = added.filter((change) => posix.basename(change.path) === posix.basename(path));
  const guesses = identical.length > 0 ? identical : added.length <= MOST_RENAME_GUESSES ? added : namesakes;
  return guesses.map((change) => change.path);
}

/**
 * The commits in a range that could hold a change, in order of arrival. To hold it, a commit must differ from the
 * change's start in every changed path, lack every deleted file, and have every new file as it is.
 */
export function* candidatesFor(changes: PathChange[], range: Range, index: PathIndex): Generator<Candidate> {
  const { line, after, atOnce } = range;
  const floor = floorOf(range);
  const inRange = ({ commit }: Touch): boolean => line.entryOf(commit) > floor;
  // A new file beside a deleted one may be a rename, into which the line's own edits are merged.
  const mayRename = changes.some(({ to }) => to === ABSENT);
  const fits = ({ from, to }: PathChange, version: Version): boolean => {
    if (version === to) return true;
    if (to === ABSENT || version === from) return false;
    return from !== ABSENT || mayRename;
  };

  const touchCounts = new Map<Commit, number>();
  const renamedTo = new Set<BytePath>();
  for (const change of changes) {
    let fitsSomewhere = false;
    for (const touch of index.touchesOf(change.path)) {
      if (!inRange(touch)) continue;
      touchCounts.set(touch.commit, (touchCounts.get(touch.commit) ?? 0) + 1);
      fitsSomewhere ||= fits(change, touch.version);
      if (touch.version !== ABSENT || change.to === ABSENT) continue;
      for (const guess of renameGuesses(index.changesOf(touch.commit), change.path)) renamedTo.add(guess);
    }
    if (!fitsSomewhere) return;
  }

  const commits = new Set(atOnce ? [] : [startOf(range)]);
  for (const [commit, touched] of touchCounts) if (!atOnce || touched === changes.length) commits.add(commit);
  for (const path of atOnce ? [] : renamedTo) {
    for (const { commit, version } of index.touchesOf(path).filter(inRange)) {
      commits.add(commit);
      if (version === ABSENT) for (const guess of renameGuesses(index.changesOf(commit), path)) renamedTo.add(guess);
    }
  }

  const isAfter = (commit: Commit, earlier: Commit): boolean =>
    line.newestReachedBy(commit) >= line.entryOf(earlier) || reaches(commit, earlier);
  for (const commit of [...commits].sort((a, b) => line.entryOf(a) - line.entryOf(b) || a.rank - b.rank)) {
    const versions: Version[] = [];
    const fitsAll = changes.every((change) => {
      const touch = index.lastTouch(change.path, commit);
      return touch && inRange(touch) && fits(change, touch.version) && versions.push(touch.version);
    });
    if (fitsAll && after.every((earlier) => isAfter(commit, earlier))) yield { commit, versions };
  }
}
