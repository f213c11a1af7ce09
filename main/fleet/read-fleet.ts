import pLimit from 'p-limit';
import { toErrorBody } from '../../shared/errors';
import type { Fleet, WatchedRepository } from '../../shared/fleet';
import { readSettings } from '../settings/store';
import { readStatus } from '../status/read-status';
import { named, watchedPaths } from './membership';

/** Repositories take turns, so that the first ones appear early and memory stays bounded. */
export const inTurn = pLimit(4);

async function readRepository(path: string, signal?: AbortSignal): Promise<WatchedRepository> {
  const read_at = new Date().toISOString();
  try {
    const { document } = await readStatus(path, { signal });
    return { ...named(path), phase: 'complete', document, read_at };
  } catch (error) {
    signal?.throwIfAborted();
    return { ...named(path), phase: 'failed', error: toErrorBody(error) };
  }
}

/** One fresh reading of every watched repository. */
export async function readFleet(signal?: AbortSignal): Promise<Fleet> {
  const paths = watchedPaths(await readSettings());
  return { repositories: await Promise.all(paths.map((path) => inTurn(readRepository, path, signal))) };
}
