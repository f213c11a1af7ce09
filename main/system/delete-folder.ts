import { randomUUID } from 'node:crypto';
import { chmodSync, lstatSync, renameSync, rmdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import { lstatIfPresent, realPath } from './files';
import { watchForMounts } from './mounts';
import { childPath, type DiskPath, type FolderEntry, walkFolder } from './walk';

const OWNER_ALL = 0o700;
// A deeper folder is first moved up, as the system refuses a path of over 1,024 or 4,096 bytes.
const DEEPEST_BYTES = 400;

/** Deletes a folder or a file for good. It follows no link, stops at a mount, and gets into read-only folders. */
export async function deleteFolder(path: string, onProgress?: (files: number) => void): Promise<void> {
  const stats = lstatIfPresent(path);
  if (!stats) return;
  if (!stats.isDirectory()) return unlinkSync(path);
  const root = realPath(path);
  const mounts = watchForMounts(root);
  const folders: DiskPath[] = [];
  const movedUp: string[] = [];
  let files = 0;
  const enter = (folder: DiskPath): boolean => {
    if (mounts.isMount(folder) || mounts.found.length > 0) {
      throw new AgentwtError('mount_inside', `${mounts.found[0]} is a mount.`, 'Unmount it first.');
    }
    const { mode } = lstatSync(folder);
    if ((mode & OWNER_ALL) !== OWNER_ALL) chmodSync(folder, mode | OWNER_ALL);
    if (Buffer.byteLength(folder) > Buffer.byteLength(root) + DEEPEST_BYTES) {
      movedUp.push(join(root, randomUUID()));
      renameSync(folder, movedUp.at(-1)!);
      return false;
    }
    folders.push(folder);
    return true;
  };
  const unlink = (folder: DiskPath, entry: FolderEntry): void => {
    if (entry.isDirectory()) return;
    unlinkSync(childPath(folder, entry.name));
    if (++files % 2000 === 0) onProgress?.(files);
  };
  for (let top: string | undefined = root; top; top = movedUp.pop()) await walkFolder(top, unlink, { enter });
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
