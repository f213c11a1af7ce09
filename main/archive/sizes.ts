import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lstatIfPresent, readTextIfPresent } from '../system/files';
import { measureFolder } from '../system/measure';
import { outpostsOf } from './discard';
import { entryFolder, foldersOf, type Manifest, type Moved, movesOf } from './manifest';
import { findRebuildable, type RebuildableFolder } from './rebuildable';

interface EntrySize {
  bytes: number;
  rebuildableBytes: number;
}

/** A rebuildable folder of an entry. `from` is the path that it had. */
type Droppable = RebuildableFolder & Moved;

/** What the entry should hold and does not, as when its device is away. */
export function absentParts(manifest: Manifest): string[] {
  return movesOf(manifest).flatMap(({ to }) => (lstatIfPresent(to) ? [] : to));
}

export async function findDroppable(manifest: Manifest, names: string[], signal?: AbortSignal): Promise<Droppable[]> {
  const droppable: Droppable[] = [];
  for (const { from, to, ignored } of foldersOf(manifest)) {
    const found = await findRebuildable(to, ignored, names, signal);
    droppable.push(...found.map((folder) => ({ ...folder, from: join(from, folder.path), to: join(to, folder.path) })));
  }
  return droppable;
}

function recall(file: string, key: string): EntrySize | undefined {
  try {
    const { key: madeFor, size } = JSON.parse(readTextIfPresent(file) ?? '');
    const isSound = [size.bytes, size.rebuildableBytes].every((bytes) => Number.isSafeInteger(bytes) && bytes >= 0);
    return madeFor === key && isSound ? size : undefined;
  } catch {
    return undefined;
  }
}

/** Measured when first asked for, not during a removal, and then remembered. Undefined if a part is absent. */
export async function measureEntry(
  manifest: Manifest,
  names: string[],
  signal?: AbortSignal,
): Promise<EntrySize | undefined> {
  if (absentParts(manifest).length > 0) return undefined;
  const [file, key] = [entryFolder(manifest.id, 'size.json'), JSON.stringify([names, manifest.slimmed])];
  const remembered = recall(file, key);
  if (remembered) return remembered;

  const droppable = await findDroppable(manifest, names, signal);
  const rebuildableBytes = droppable.reduce((sum, { bytes }) => sum + bytes, 0);
  const size = { bytes: rebuildableBytes, rebuildableBytes };
  for (const folder of [entryFolder(manifest.id), ...outpostsOf(manifest)]) {
    size.bytes += (await measureFolder(folder, { signal, except: droppable.map(({ to }) => to) })).bytes;
  }
  try {
    writeFileSync(file, JSON.stringify({ key, size }));
  } catch {
    // With a full disk, or an entry that has just gone, the size is only not remembered.
  }
  return size;
}
