import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { type WatchedRepository, watchedRepository } from '../../shared/fleet';
import { dataPath } from '../system/data-folder';
import { makePrivateFolder, readTextIfPresent, writeJsonAtomically } from '../system/files';
import { asRemembered } from './as-remembered';

// This is a cache: whatever cannot be read or written only means a start without it.

function fileOf(path: string): string {
  return dataPath('cache', 'readings-v1', `${createHash('sha256').update(path).digest('hex').slice(0, 32)}.json`);
}

/** The last reading of an earlier run. */
export function recall(path: string): WatchedRepository | undefined {
  try {
    return asRemembered(watchedRepository.parse(JSON.parse(readTextIfPresent(fileOf(path)) ?? ''), { jitless: true }));
  } catch {
    return undefined;
  }
}

export async function remember(repository: WatchedRepository): Promise<void> {
  try {
    makePrivateFolder(dirname(fileOf(repository.path)));
    await writeJsonAtomically(fileOf(repository.path), repository);
  } catch {}
}

export async function forgetReading(path: string): Promise<void> {
  await rm(fileOf(path), { force: true }).catch(() => {});
}
