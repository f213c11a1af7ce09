import { readdirSync, type Stats } from 'node:fs';
import type { Refusal } from '../../shared/operations';
import { findDiffering } from '../git/hidden-edits';
import { readFlaggedPaths } from '../git/index-flags';
import { type BytePath, displayPath, foldersAbove, pathOnDisk } from '../git/paths';
import type { GitPlace } from '../git/run';
import { ABSENT, isSubmodule, type PathChange, readTreeDiffs } from '../git/tree-diffs';
import { lstatIfPresent } from '../system/files';
import { refusals } from './refusals';

export async function readDiff(place: GitPlace, from: string, to: string): Promise<PathChange[]> {
  const [diff] = await readTreeDiffs(place, [{ from, to }]);
  if (diff instanceof Error) throw diff;
  return diff!;
}

/** What is on the disk where the changes put a new file or folder, and is not itself deleted by them. */
function findInTheWay(checkout: string, changes: PathChange[], earlier: PathChange[]): BytePath[] {
  const statsOf = (path: BytePath): Stats | undefined => lstatIfPresent(pathOnDisk(checkout, path));
  const deleted = earlier.concat(changes).filter(({ from, to }) => to === ABSENT && !isSubmodule(from));
  const byFoldedName = new Map(deleted.map(({ path }) => [displayPath(path).toLowerCase(), path]));
  const names = new Set(deleted.map(({ path }) => path));
  // Where the file system ignores letter case, a renamed file is found under its new name too.
  const isDeleted = (path: BytePath): boolean => {
    const twin = byFoldedName.get(displayPath(path).toLowerCase());
    return names.has(path) || (twin !== undefined && statsOf(twin)?.ino === statsOf(path)?.ino);
  };
  const holdsOtherFiles = (path: BytePath): boolean =>
    statsOf(path)?.isDirectory()
      ? readdirSync(pathOnDisk(checkout, path), 'latin1').some((name) => holdsOtherFiles(`${path}/${name}` as BytePath))
      : !isDeleted(path);

  const inTheWay = changes
    .filter(({ from, to }) => to !== ABSENT && (from === ABSENT || isSubmodule(from)))
    .flatMap(({ path, to }) => {
      const blocker = foldersAbove(path).find((folder) => statsOf(folder)?.isDirectory() === false);
      if (blocker) return isDeleted(blocker) ? [] : [blocker];
      const stats = statsOf(path);
      return stats && !(isSubmodule(to) && stats.isDirectory()) && holdsOtherFiles(path) ? [path] : [];
    });
  return [...new Set(inTheWay)];
}

/** The changed files that have edits in the checkout which `git status` does not show. */
export async function readHiddenEdits(checkout: string, changes: PathChange[]): Promise<Set<BytePath>> {
  const flagged = new Set((await readFlaggedPaths({ cwd: checkout })).map(({ path }) => path));
  const suspects = changes.filter(
    ({ path, from }) => flagged.has(path) && from !== ABSENT && lstatIfPresent(pathOnDisk(checkout, path)),
  );
  // Of several changes to one path, the first starts from what is in the checkout now.
  return findDiffering(checkout, new Map(suspects.reverse().map(({ path, from }) => [path, from])));
}

/** Why `changes` cannot be made to a checkout that looks clean, once the `earlier` ones have been. */
export function obstacleRefusals(
  checkout: string,
  changes: PathChange[],
  hiddenEdits: Set<BytePath>,
  earlier: PathChange[],
): Refusal[] {
  const inTheWay = findInTheWay(checkout, changes, earlier).map(displayPath);
  const edited = changes.filter(({ path }) => hiddenEdits.has(path)).map(({ path }) => displayPath(path));
  return [
    ...(inTheWay.length > 0 ? [refusals.overwrites(checkout, inTheWay)] : []),
    ...(edited.length > 0 ? [refusals.hiddenEdits(checkout, edited)] : []),
  ];
}

export async function readObstacles(
  checkout: string | undefined,
  changes: PathChange[],
  earlier: PathChange[] = [],
): Promise<Refusal[]> {
  if (!checkout) return [];
  return obstacleRefusals(checkout, changes, await readHiddenEdits(checkout, earlier.concat(changes)), earlier);
}
