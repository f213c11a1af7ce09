import { renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { deleteFolder } from '../system/delete-folder';
import { listFolder, lstatIfPresent } from '../system/files';
import { releaseHistory } from './history';
import { entryFolder, type Manifest, manifestPath, movesOf, readManifest } from './manifest';
import { tidyRoot } from './places';

/** The entry's folders on other devices. Each thing lies at `ROOT/ID/PART/NAME`. */
export function outpostsOf(manifest: Manifest): string[] {
  const folders = new Set(movesOf(manifest).map(({ to }) => dirname(dirname(to))));
  return [...folders].filter((folder) => folder !== entryFolder(manifest.id) && basename(folder) === manifest.id);
}

/** Deletes whatever an entry or a draft still holds. It can be run again after an interruption. */
export async function discardEntry(id: string, onProgress?: (files: number) => void): Promise<void> {
  if (lstatIfPresent(manifestPath(id, 'entry'))) renameSync(manifestPath(id, 'entry'), manifestPath(id, 'draft'));
  const manifest = readManifest(id, 'draft');
  for (const folder of manifest ? outpostsOf(manifest) : []) {
    await deleteFolder(folder, onProgress);
    tidyRoot(dirname(folder));
  }
  for (const store of new Set(manifest?.members.flatMap(({ history }) => history ?? [])))
    await releaseHistory(store, id);
  // The manifest goes last, as only it says where the rest is.
  const parts = listFolder(entryFolder(id)).filter((name) => name !== 'draft.json');
  for (const part of parts) await deleteFolder(join(entryFolder(id), part), onProgress);
  await deleteFolder(entryFolder(id));
}
