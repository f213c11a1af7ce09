import { lstatIfPresent, realPath } from './files';
import { watchForMounts } from './mounts';
import { childPath, type DiskPath, walkFolder } from './walk';

export interface FolderSize {
  /** The disk space that deleting it would free. A file that is also hard-linked from elsewhere frees none. */
  bytes: number;
  files: number;
  /** Something in it is named `.git`. */
  holdsGit: boolean;
  /** False when a part could not be read or is a mount, and was left out. */
  complete: boolean;
}

const BLOCK = 512;

/** Measures a folder or a file without following a link or crossing a mount. It leaves out the folders in `except`. */
export async function measureFolder(
  path: string,
  { signal, except = [] }: { signal?: AbortSignal; except?: string[] } = {},
): Promise<FolderSize> {
  const size = { bytes: 0, files: 0, holdsGit: false, complete: true };
  const linksSeen = new Map<number, number>();
  const add = (at: DiskPath): boolean => {
    const stats = lstatIfPresent(at);
    if (!stats) return false;
    if (!stats.isDirectory()) size.files++;
    const isShared = !stats.isDirectory() && stats.nlink > 1;
    if (isShared) linksSeen.set(stats.ino, (linksSeen.get(stats.ino) ?? 0) + 1);
    if (!isShared || linksSeen.get(stats.ino) === stats.nlink) size.bytes += stats.blocks * BLOCK;
    return stats.isDirectory();
  };
  if (!add(path)) return size;

  const root = realPath(path);
  const mounts = watchForMounts(root);
  const leftOut = new Set(except.map(realPath));
  await walkFolder(
    root,
    (folder, entry) => {
      const child = childPath(folder, entry.name);
      size.holdsGit ||= String(entry.name) === '.git';
      if (!entry.isDirectory() || !leftOut.has(String(child))) add(child);
    },
    {
      signal,
      enter: (folder) => folder === root || !(leftOut.has(String(folder)) || mounts.isMount(folder)),
      onError: () => (size.complete = false),
    },
  );
  return { ...size, complete: size.complete && mounts.found.every((mount) => mount === root) };
}
