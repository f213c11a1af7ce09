import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../shared/errors';
import { searchIndex } from '../git/index-file';
import { blobIdOf, type FileStatus, readStatusOfFiles, readVersions } from '../git/named-files';
import { type BytePath, pathOnDisk } from '../git/paths';
import type { ChangedPath } from '../git/status';
import { ABSENT, type Version } from '../git/tree-diffs';
import type { Workbench } from '../history/workbench';
import { isNoise } from '../inventory/changes';
import type { Worktree } from '../inventory/worktrees';
import { lstatIfPresent } from '../system/files';

const LARGEST_COMPARED = 1 << 20;

/** Only a file that has its commit's bytes and mode is known to be unedited. About any other, git decides. */
function isAsCommitted(file: Buffer, committed: Version, objectFormat: string): boolean {
  const stats = lstatIfPresent(file);
  if (!stats) return committed === ABSENT;
  if (!stats.isFile() || stats.size > LARGEST_COMPARED || committed === ABSENT) return false;
  return committed === `${stats.mode & 0o100 ? 100755 : 100644} ${blobIdOf(readFileSync(file), objectFormat)}`;
}

/** Where the file on disk is as committed, the change is what `git commit` would take: the staged one. */
function asStaged({ path, staged, conflicted, dropped }: FileStatus): ChangedPath[] {
  if (conflicted) return [{ path, conflicted }];
  return staged ? [{ path, staged, deleted: dropped }] : [];
}

/** By worktree path, which of `paths` have uncommitted edits there. An error is why that is unknown. */
export async function readEditedFiles(
  { repo, store }: Workbench,
  worktrees: Worktree[],
  paths: BytePath[],
  noise: string[],
): Promise<Map<string, ChangedPath[] | Error>> {
  const heads = [...new Set(worktrees.flatMap(({ head }) => head ?? []))];
  const versions = await readVersions(repo, heads, paths);

  const editedIn = async (worktree: Worktree): Promise<ChangedPath[]> => {
    const { path: cwd, head = '', adminDir, exists, fault, locked } = worktree;
    if (fault) throw new Error(fault);
    // A lock is how git is told that a folder is away, as on a disk that is not mounted, rather than deleted.
    if (!exists && locked !== undefined) throw new Error('its folder is not at hand');
    if (!exists) return [];
    const committed = (path: BytePath): Version => versions.get(head)?.get(path) ?? ABSENT;
    const untouched = new Set(
      paths.filter((path) => isAsCommitted(pathOnDisk(cwd, path), committed(path), repo.objectFormat)),
    );
    const isIndexed = adminDir && untouched.size > 0 ? searchIndex(adminDir) : undefined;
    const unsure = paths.filter((path) => !untouched.has(path) || !isIndexed?.(path, committed(path)));
    if (unsure.length === 0) return [];
    // Git LFS stores what it cleans, even during a status.
    const checkout = { cwd, signal: repo.signal, overrides: [`lfs.storage=${join(store.folder, 'lfs')}`] };
    return (await readStatusOfFiles(checkout, unsure))
      .filter((entry) => !isNoise(entry, noise))
      .flatMap((entry) =>
        untouched.has(entry.path)
          ? asStaged(entry)
          : { ...entry, deleted: !lstatIfPresent(pathOnDisk(cwd, entry.path)) },
      );
  };
  const entries = worktrees.map(async (worktree): Promise<[string, ChangedPath[] | Error]> => [
    worktree.path,
    await editedIn(worktree).catch((error: unknown) => new Error(messageOf(error))),
  ]);
  return new Map(await Promise.all(entries));
}
