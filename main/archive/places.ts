import { randomBytes } from 'node:crypto';
import { accessSync, constants, existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { dataPath } from '../system/data-folder';
import { deleteIfEmpty } from '../system/delete-folder';
import { isInside, listFolder, lstatIfPresent, makePrivateFolder, realPath } from '../system/files';
import { volumeOf } from '../system/mounts';

const PRIVATE_NAME = '.agentwt-archive';

/** What is near the things being archived. */
export interface Surroundings {
  /** The folders that hold the containers. */
  beside: string[];
  /** Checkouts and folders that may go away, in which nothing is kept. */
  avoid: string[];
  gitDirs: string[];
}

function isUsable(root: string): boolean {
  try {
    const stats = lstatIfPresent(root);
    if (stats) return stats.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid);
    accessSync(dirname(root), constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

/** The archive folder into which `path` can be renamed: the data folder's, or else a private one on its own device. */
export function archiveRootFor(path: string, { beside, avoid, gitDirs }: Surroundings): string | undefined {
  const volume = volumeOf(dirname(path));
  if (volumeOf(dataPath('archive')) === volume) return dataPath('archive');
  const outside = [...beside, ...ancestorsOf(path)].filter(
    (folder) => !avoid.some((other) => isInside(realPath(folder), realPath(other))),
  );
  // A repository that is itself a mount, as in a container, leaves only its git dir.
  return [...outside.filter((folder) => !gitDirs.some((gitDir) => isInside(folder, gitDir))), ...gitDirs]
    .map((folder) => join(folder, PRIVATE_NAME))
    .find((root) => existsSync(dirname(root)) && volumeOf(dirname(root)) === volume && isUsable(root));
}

/** Makes `folder`, at or below an archive root, so that only the user can enter it. */
export function makeArchiveFolder(folder: string): void {
  const root = [folder, ...ancestorsOf(folder)].find((path) => basename(path) === PRIVATE_NAME);
  if (root && !lstatIfPresent(root)?.isDirectory()) {
    mkdirSync(root, { mode: 0o700 });
    // It may lie in some outer checkout.
    writeFileSync(join(root, '.gitignore'), '*\n');
  }
  makePrivateFolder(folder);
}

/** Removes a private root that holds nothing any more. */
export function tidyRoot(root: string): void {
  deleteIfEmpty(join(root, 'history'));
  if (basename(root) !== PRIVATE_NAME || listFolder(root).some((name) => name !== '.gitignore')) return;
  rmSync(join(root, '.gitignore'), { force: true });
  deleteIfEmpty(root);
}

const RESERVE_BYTES = 256 << 10;

/** Sets room aside for the lock and the journal of a purge, which is needed most when the disk is full. */
export function keepReserve(): void {
  try {
    if (!existsSync(dataPath('reserve')) || lstatSync(dataPath('reserve')).size < RESERVE_BYTES) {
      writeFileSync(dataPath('reserve'), randomBytes(RESERVE_BYTES), { mode: 0o600 });
    }
  } catch {
    // The next archiving tries again.
  }
}

export function releaseReserve(): void {
  rmSync(dataPath('reserve'), { force: true });
}
