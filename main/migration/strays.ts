import { basename, dirname, join, resolve } from 'node:path';
import { readGitFile } from '../git/git-dirs';
import { type Pointer, readPointer } from '../git/pointers';
import type { Inventory } from '../inventory/inventory';
import type { Worktree } from '../inventory/worktrees';
import { isInside, listFolder, lstatIfPresent } from '../system/files';
import { containerOf, resolvedPath } from '../topology/layout';
import { readContents } from './contents';
import { findPointers } from './find-pointers';

const SEARCH_DEPTH = 3;
const MOST_FOLDERS = 2000;

export type Registered = Worktree & { adminDir: string };

/** Git takes another system's `C:/…` for a relative path. */
export function isOnOtherSystem({ path, exists, adminDir }: Worktree): boolean {
  return !exists && (!adminDir || isInside(path, adminDir));
}

/** Its registered path is gone, has become a link, or holds something else. */
export function isAdrift(worktree: Worktree): worktree is Registered {
  const { primary, adminDir, exists, fault, path } = worktree;
  if (primary || !adminDir || path.includes('\uFFFD') || isOnOtherSystem(worktree)) return false;
  return !exists || fault !== undefined || lstatIfPresent(path)!.isSymbolicLink();
}

/** The registration that a folder's `.git` file names. Where that leads nowhere, the id at its end decides. */
export function ownerOf({ worktrees }: Inventory, folder: string): Registered | undefined {
  const written = readGitFile(folder);
  if (!written) return undefined;
  const named = resolvedPath(resolve(folder, written));
  const isOwner = ({ primary, adminDir }: Worktree): boolean =>
    !primary &&
    !!adminDir &&
    (lstatIfPresent(named) ? resolvedPath(adminDir) === named : named.endsWith(join('worktrees', basename(adminDir))));
  return worktrees.find(isOwner) as Registered | undefined;
}

/** Looks for the folders of `adrift` near their old places, in the container and beside the repository. */
export function findStrays(inventory: Inventory, adrift: Registered[]): Map<Worktree, string[]> {
  const found = new Map<Worktree, string[]>(adrift.map((worktree) => [worktree, []]));
  const seen = new Set<string>();
  const look = (folder: string): string[] => {
    if (seen.has(folder) || seen.size > MOST_FOLDERS) return [];
    seen.add(folder);
    try {
      if (!lstatIfPresent(folder)?.isDirectory()) return [];
      if (!lstatIfPresent(join(folder, '.git')))
        return listFolder(folder).flatMap((name) => (/^(\.|node_modules$)/.test(name) ? [] : join(folder, name)));
      found.get(ownerOf(inventory, folder)!)?.push(folder);
    } catch {
      // A folder that we may not read is only one place less to look.
    }
    return [];
  };
  if (adrift.length === 0) return found;
  const starts = [
    ...adrift.flatMap(({ path }) => [path, dirname(path)]),
    containerOf(inventory),
    dirname(inventory.repo.path),
  ];
  let level = starts.map(resolvedPath);
  for (let depth = 0; depth <= SEARCH_DEPTH; depth++) level = level.flatMap(look);
  return found;
}

/** The pointers that make `folder` the worktree of this registration again. */
export async function findReconnection({ path, adminDir }: Registered, folder: string): Promise<Pointer[]> {
  const gitFile = join(folder, '.git');
  const written = readGitFile(folder);
  const formerAdminDir = written && resolve(path, written);
  const moves = [{ from: path, to: folder }];
  // The repository has moved too.
  if (formerAdminDir && !lstatIfPresent(formerAdminDir)) moves.unshift({ from: formerAdminDir, to: adminDir });
  const pointers = await findPointers(path, moves, await readContents(folder), { moved: true });

  const insist = async (kind: Pointer['kind'], file: string, target: string): Promise<void> => {
    const value = await readPointer(kind, file);
    const planned = pointers.find(({ after }) => after.file === file);
    const then = planned?.after.value ?? value;
    if (then !== undefined && resolve(dirname(file), then) === target) return;
    if (planned) planned.after.value = target;
    else pointers.push({ kind, before: { file, value }, after: { file, value: target } });
  };
  await insist('git_file', gitFile, adminDir);
  await insist('registration', join(adminDir, 'gitdir'), gitFile);
  return pointers;
}
