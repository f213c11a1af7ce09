import { relative } from 'node:path';
import { formatBytes } from '../../shared/bytes';
import { count } from '../../shared/text';
import { foldersOf, type Manifest, type Moved, readManifest, writeManifest } from '../archive/manifest';
import { findDroppable } from '../archive/sizes';
import { readSettings } from '../settings/store';
import { deleteFolder } from '../system/delete-folder';
import { deletionProgress, type EntryChoice, entryOperation } from './entry-operation';
import type { DraftItem, Operation, Outcome } from './operation';

export interface SlimIntent {
  id: string;
  folders: Moved[];
  bytes: number;
}

type SlimItem = DraftItem & { intent: SlimIntent };

/** It can be run again after an interruption. */
export async function slimEntry(
  { id, folders, bytes }: SlimIntent,
  onProgress?: (files: number) => void,
): Promise<Outcome> {
  const manifest = readManifest(id);
  if (!manifest) return { message: 'The entry is gone.' };
  // The folders go first, as the disk may be too full for a manifest.
  for (const { to } of folders) await deleteFolder(to, onProgress);
  for (const folder of foldersOf(manifest)) {
    const dropped = new Set(folders.map(({ to }) => relative(folder.to, to)));
    folder.ignored = folder.ignored.filter((path) => !dropped.has(path));
  }
  const slimmed = [...new Set([...manifest.slimmed, ...folders.map(({ from }) => from)])];
  await writeManifest({ ...manifest, slimmed }, 'entry');
  return { message: `Dropped ${count(folders.length, 'folder')} and freed ${formatBytes(bytes)}.`, archive_id: id };
}

async function planSlim(manifest: Manifest, signal?: AbortSignal): Promise<SlimItem> {
  const { id, label } = manifest;
  const droppable = await findDroppable(manifest, (await readSettings()).rebuildable, signal);
  const bytes = droppable.reduce((sum, folder) => sum + folder.bytes, 0);
  const isOneFolder = foldersOf(manifest).length === 1;
  const lines = droppable.map((folder) => `${isOneFolder ? folder.path : folder.from}/ (${formatBytes(folder.bytes)})`);
  return {
    id,
    label,
    summary:
      lines.length > 0
        ? `Frees ${formatBytes(bytes)}. The rest can still be restored.`
        : 'It holds no rebuildable folder.',
    selected: lines.length > 0,
    sections: lines.length > 0 ? [{ title: 'Deleted for good', lines, at_stake: true }] : [],
    facts: droppable.map(({ to }) => to).sort(),
    intent: { id, folders: droppable.map(({ from, to }) => ({ from, to })), bytes },
  };
}

export function slimOperation(choice: EntryChoice): Operation<SlimItem> {
  return entryOperation(choice, {
    name: 'slim',
    planEntry: planSlim,
    async apply(items, run) {
      for (const item of items)
        await run.step(item, item.intent, () => slimEntry(item.intent, deletionProgress(item, run)));
    },
  });
}
