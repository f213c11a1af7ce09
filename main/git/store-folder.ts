import { mkdirSync, renameSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { dataPath } from '../system/data-folder';
import { listFolder } from '../system/files';
import { makeScratchFolder } from '../system/scratch';

// Git spreads objects over 256 folders. Making and deleting those can take longer than the merges, so a store leaves
// them, empty, to the next one.
const spareObjects = (): string => dataPath('cache', 'empty-objects');

/** A throwaway folder with an empty `objects` in it. */
export function makeStoreFolder(): string {
  const folder = makeScratchFolder();
  try {
    renameSync(spareObjects(), join(folder, 'objects'));
  } catch {
    // There is none yet, or another store has it.
  }
  mkdirSync(join(folder, 'objects', 'info'), { recursive: true });
  return folder;
}

export function removeStoreFolder(folder: string): void {
  const objects = join(folder, 'objects');
  try {
    for (const group of listFolder(objects)) {
      for (const name of listFolder(join(objects, group))) unlinkSync(join(objects, group, name));
    }
    renameSync(objects, spareObjects());
  } catch {
    // Another store has left its own.
  }
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
