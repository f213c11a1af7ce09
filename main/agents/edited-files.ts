import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../shared/errors';
import { blobIdOf, readObjectIds, readStatusOfFiles } from '../git/named-files';
import { type BytePath, pathOnDisk } from '../git/paths';
import type { ChangedPath } from '../git/status';
import type { Workbench } from '../history/workbench';
import { isNoise } from '../inventory/changes';
import type { Worktree } from '../inventory/worktrees';
import { lstatIfPresent } from '../system/files';

const LARGEST_COMPARED = 1 << 20;

/** Only a file that is byte for byte its commit's is known to be unedited. About any other, git decides. */
function isAsCommitted(file: Buffer, committed: string | undefined, objectFormat: string): boolean {
  const stats = lstatIfPresent(file);
  if (!stats) return committed === undefined;
  return stats.isFile() && stats.size <= LARGEST_COMPARED && blobIdOf(readFileSync(file), objectFormat) === committed;
}

/** By worktree path, which of `paths` have uncommitted edits there. An error is why that is unknown. */
export async function readEditedFiles(
  { repo, store }: Workbench,
  worktrees: Worktree[],
  paths: BytePath[],
  noise: string[],
): Promise<Map<string, ChangedPath[] | Error>> {
  const heads = [...new Set(worktrees.flatMap(({ head }) => head ?? []))];
  const wanted = heads.flatMap((commit) => paths.map((path) => ({ commit, path })));
  const ids = await readObjectIds(repo, wanted);
  const committed = new Map(wanted.map(({ commit, path }, i) => [commit + path, ids[i]]));

  const editedIn = async ({ path: cwd, head = '', exists, fault, locked }: Worktree): Promise<ChangedPath[]> => {
    if (fault) throw new Error(fault);
    // A lock is how git is told that a folder is away, as on a disk that is not mounted, rather than deleted.
    if (!exists && locked !== undefined) throw new Error('its folder is not at hand');
    if (!exists) return [];
    const unsure = paths.filter(
      (path) => !isAsCommitted(pathOnDisk(cwd, path), committed.get(head + path), repo.objectFormat),
    );
    if (unsure.length === 0) return [];
    // Git LFS stores what it cleans, even during a status.
    const checkout = { cwd, signal: repo.signal, overrides: [`lfs.storage=${join(store.folder, 'lfs')}`] };
    return (await readStatusOfFiles(checkout, unsure)).filter((entry) => !isNoise(entry, noise));
  };
  const entries = worktrees.map(async (worktree): Promise<[string, ChangedPath[] | Error]> => [
    worktree.path,
    await editedIn(worktree).catch((error: unknown) => new Error(messageOf(error))),
  ]);
  return new Map(await Promise.all(entries));
}
