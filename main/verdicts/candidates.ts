import type { BytePath } from '../git/paths';
import { ABSENT, type PathChange, type Version } from '../git/tree-diffs';
import { type Commit, reaches } from '../history/graph';
import type { Line } from '../history/line';
import type { PathIndex, Touch } from './path-index';

/** A commit that may hold a change. */
export interface Candidate {
  commit: Commit;
  /** For each changed path, the commit's file there, or the files that it may have been renamed to. */
  files: Touch[][];
}

/** Where on a line to look. */
export interface Range {
  line: Line;
  /** A candidate has all of these in its history. */
  after: Commit[];
  /** Only commits that each touch every changed path. */
  atOnce?: boolean;
}

/** The position on the line from which touches count. */
export function floorOf({ line, after }: Range): number {
  return Math.max(...after.map((commit) => line.newestReachedBy(commit)));
}

/** The first commit of the line that has all of `after` in its history. */
export function startOf({ line, after }: Range): Commit {
  return line.commits[Math.max(...after.map((commit) => line.entryOf(commit)))]!;
}

/**
 * The commits in a range that could hold a change, in order of arrival. To hold it, a commit must differ from the
 * change's start in every changed path, lack every deleted file, and have every new file as it is.
 * The caller may add to `ruledOut` as it learns which files cannot hold it.
 */
export function* candidatesFor(
  changes: PathChange[],
  range: Range,
  index: PathIndex,
  ruledOut: Set<Touch>,
): Generator<Candidate> {
  const { line, after, atOnce } = range;
  const floor = floorOf(range);
  const inRange = ({ commit }: Touch): boolean => line.entryOf(commit) > floor;
  // A new file beside a deleted one may be a rename, into which the line's own edits are merged.
  const mayRename = changes.some(({ to }) => to === ABSENT);
  const fits = ({ from, to }: PathChange, version: Version): boolean => {
    if (version === to) return true;
    if (to === ABSENT || version === from) return false;
    return from !== ABSENT || (mayRename && version !== ABSENT);
  };

  const touchCounts = new Map<Commit, number>();
  const renamedTo = new Set<BytePath>();
  for (const change of changes) {
    const touches = index.touchesOf(change.path).filter(inRange);
    if (!touches.some(({ version }) => fits(change, version))) return;
    for (const touch of touches) {
      touchCounts.set(touch.commit, (touchCounts.get(touch.commit) ?? 0) + 1);
      if (change.to !== ABSENT) for (const path of index.renameGuesses(touch)) renamedTo.add(path);
    }
  }

  const commits = new Set(atOnce ? [] : [startOf(range)]);
  for (const [commit, touched] of touchCounts) if (!atOnce || touched === changes.length) commits.add(commit);
  for (const path of atOnce ? [] : renamedTo) {
    for (const touch of index.touchesOf(path).filter(inRange)) {
      commits.add(touch.commit);
      for (const further of index.renameGuesses(touch)) renamedTo.add(further);
    }
  }

  const filesOf = (change: PathChange, commit: Commit): Touch[] => {
    const files: Touch[] = [];
    const paths = [change.path];
    for (const path of paths) {
      const touch = index.lastTouch(path, commit);
      if (!touch || !inRange(touch) || ruledOut.has(touch) || !fits(change, touch.version)) continue;
      if (touch.version !== ABSENT || change.to === ABSENT) files.push(touch);
      else for (const guess of index.renameGuesses(touch)) if (!paths.includes(guess)) paths.push(guess);
    }
    return files;
  };
  const isAfter = (commit: Commit, earlier: Commit): boolean =>
    line.newestReachedBy(commit) >= line.entryOf(earlier) || reaches(commit, earlier);

  // The path that ruled out one commit usually rules out the next, so it is asked first.
  let telling = changes[0]!;
  for (const commit of [...commits].sort((a, b) => line.entryOf(a) - line.entryOf(b) || a.rank - b.rank)) {
    if (filesOf(telling, commit).length === 0) continue;
    const files: Touch[][] = [];
    const lacking = changes.find((change) => files[files.push(filesOf(change, commit)) - 1]!.length === 0);
    if (lacking) telling = lacking;
    else if (after.every((earlier) => isAfter(commit, earlier))) yield { commit, files };
  }
}
