import { type Dirent, readdirSync } from 'node:fs';
import { sep } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { unlessMissing } from './files';

/** A buffer where a name is not UTF-8. */
export type DiskPath = string | Buffer;
export type FolderEntry = Dirent<string> | Dirent<Buffer>;

export interface WalkOptions {
  signal?: AbortSignal;
  /** Takes a folder that cannot be read. Without it, the walk fails. */
  onError?: (folder: DiskPath, error: unknown) => void;
  /** Runs before a folder is read. False leaves the folder out. */
  enter?: (folder: DiskPath) => boolean;
}

const SLICE_MS = 8;

export function childPath(folder: DiskPath, name: DiskPath): DiskPath {
  if (typeof folder === 'string' && typeof name === 'string') return folder + sep + name;
  return Buffer.concat([Buffer.from(folder), Buffer.from(sep), Buffer.from(name)]);
}

function readEntries(folder: DiskPath): FolderEntry[] {
  if (typeof folder === 'string') {
    const entries = readdirSync(folder, { withFileTypes: true });
    if (!entries.some(({ name }) => name.includes('\uFFFD'))) return entries;
  }
  return readdirSync(folder, { withFileTypes: true, encoding: 'buffer' });
}

/**
 * Visits each entry below `root`, a folder before what it holds, and never follows a link. Synchronous calls are
 * several times faster than asynchronous ones, so it makes those, and gives the event loop a turn every few milliseconds.
 */
export async function walkFolder(
  root: string,
  visit: (folder: DiskPath, entry: FolderEntry) => void,
  { signal, onError, enter }: WalkOptions = {},
): Promise<void> {
  const waiting: DiskPath[] = [root];
  let sliceStart = performance.now();
  let visited = 0;
  for (let folder = waiting.pop(); folder !== undefined; folder = waiting.pop()) {
    const current = folder;
    try {
      if (enter?.(current) === false) continue;
      for (const entry of unlessMissing(() => readEntries(current)) ?? []) {
        visit(current, entry);
        if (entry.isDirectory()) waiting.push(childPath(current, entry.name));
        if (++visited % 64 !== 0 || performance.now() - sliceStart < SLICE_MS) continue;
        await nextTurn(undefined, { signal });
        sliceStart = performance.now();
      }
    } catch (error) {
      signal?.throwIfAborted();
      if (!onError) throw error;
      onError(current, error);
    }
  }
}
