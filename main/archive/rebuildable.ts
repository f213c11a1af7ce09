import { basename, join } from 'node:path';
import { lstatIfPresent, realPath } from '../system/files';
import { type FolderSize, measureFolder } from '../system/measure';

export interface RebuildableFolder {
  /** Relative to the checkout. */
  path: string;
  bytes: number;
  files: number;
}

function isRebuildable({ holdsGit, complete }: FolderSize): boolean {
  return complete && !holdsGit;
}

/**
 * The folders of a checkout that can be made again: ignored, named on the list, and holding no `.git`.
 * `ignoredFolders` are those that git ignores as a whole. Largest first.
 */
export async function findRebuildable(
  checkout: string,
  ignoredFolders: string[],
  names: string[],
  signal?: AbortSignal,
): Promise<RebuildableFolder[]> {
  const root = realPath(checkout);
  const listed = new Set(names.map((name) => basename(name)));
  const found: RebuildableFolder[] = [];
  for (const path of ignoredFolders.filter((folder) => listed.has(basename(folder))).sort()) {
    const folder = join(root, path);
    if (found.some((outer) => path.startsWith(`${outer.path}/`))) continue;
    if (!lstatIfPresent(folder)?.isDirectory() || realPath(folder) !== folder) continue;
    const size = await measureFolder(folder, { signal });
    if (isRebuildable(size)) found.push({ path, bytes: size.bytes, files: size.files });
  }
  return found.sort((a, b) => b.bytes - a.bytes);
}
