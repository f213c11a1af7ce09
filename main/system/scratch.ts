import { mkdtempSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { dataPath } from './data-folder';
import { listFolder, makePrivateFolder } from './files';
import { processExists } from './processes';

/** A private throwaway folder. Its name carries our pid, so that a later run can clear what a crash left. */
export function makeScratchFolder(): string {
  const root = dataPath('cache', 'scratch');
  makePrivateFolder(root);
  for (const name of listFolder(root)) {
    if (!processExists(Number.parseInt(name))) rmSync(join(root, name), { recursive: true, force: true });
  }
  return mkdtempSync(join(root, `${process.pid}-`));
}

export function removeScratchFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

export async function withScratchFolder<Value>(work: (folder: string) => Promise<Value>): Promise<Value> {
  const folder = makeScratchFolder();
  try {
    return await work(folder);
  } finally {
    await removeScratchFolder(folder);
  }
}
