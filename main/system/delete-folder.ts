import { chmodSync, lstatSync, rmdirSync, unlinkSync } from 'node:fs';
import { AgentwtError } from '../../shared/errors';
import { lstatIfPresent, realPath } from './files';
import { watchForMounts } from './mounts';
import { childPath, type DiskPath, walkFolder } from './walk';

const OWNER_ALL = 0o700;

/** Deletes a folder or a file for good. It follows no link, stops at a mount, and gets into read-only folders. */
export async function deleteFolder(path: string, onProgress?: (files: number) => void): Promise<void> {
  const stats = lstatIfPresent(path);
  if (!stats) return;
  if (!stats.isDirectory()) return unlinkSync(path);
  const root = realPath(path);
  const mounts = watchForMounts(root);
  const folders: DiskPath[] = [];
  let files = 0;
  const enter = (folder: DiskPath): boolean => {
    if (mounts.isMount(folder) || mounts.found.length > 0) {
      throw new AgentwtError('mount_inside', `${mounts.found[0]} is a mount.`, 'Unmount it first.');
    }
    const { mode } = lstatSync(folder);
    if ((mode & OWNER_ALL) !== OWNER_ALL) chmodSync(folder, mode | OWNER_ALL);
    folders.push(folder);
    return true;
  };
  await walkFolder(
    root,
    (folder, entry) => {
      if (entry.isDirectory()) return;
      unlinkSync(childPath(folder, entry.name));
      if (++files % 2000 === 0) onProgress?.(files);
    },
    { enter },
  );
  for (const folder of folders.reverse()) rmdirSync(folder);
}

/** Deletes a folder if it is empty, and says whether it did. */
export function deleteIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}
