import { statSync } from 'node:fs';
import { messageOf } from '../../../shared/errors';
import { Cache } from '../../system/cache';
import { unlessMissing } from '../../system/files';
import type { Scene } from '../scene';
import { readLastLineTime, readRollout, type Rollout } from './rollout';
import { searchRollouts, threadOf } from './search';

/** A rollout that has been silent for longer, and that no process has loaded, is history. */
export const RECENT_MS = 30 * 60_000;

// A search overlaps the one before it, because a file system's clock may lag ours. After a copy of many old
// rollouts the overlap is short, or each reading within it would open them all again.
const OVERLAP_MS = 60_000;
const OVERLAP_AFTER_COPY_MS = 1000;
const SMALLEST_COPY = 100;

export interface KnownRollout extends Rollout {
  thread: string;
  /** When Codex last wrote to it. A copy of the file has a newer `modifiedAt`. */
  writtenAt: number;
  modifiedAt: number;
  size: number;
}

interface Index {
  /** Every file that changed before this time has been looked at. */
  searchedAt: number;
  rollouts: Record<string, KnownRollout>;
}

type Currency = (rollout: Pick<KnownRollout, 'thread' | 'writtenAt'>) => boolean;

/** Absent for a rollout that is gone, or is history. */
function refreshed(scene: Scene, path: string, isCurrent: Currency, known?: KnownRollout): KnownRollout | undefined {
  try {
    const stats = unlessMissing(() => statSync(path));
    if (!stats?.isFile()) return undefined;
    if (known?.size === stats.size && known.modifiedAt === stats.mtimeMs) return isCurrent(known) ? known : undefined;
    const age = { thread: threadOf(path)!, writtenAt: Math.min(stats.mtimeMs, readLastLineTime(path) ?? Infinity) };
    if (!isCurrent(age)) return undefined;
    const rollout = readRollout(path, known, known && stats.size - known.size);
    return { ...rollout, ...age, modifiedAt: stats.mtimeMs, size: stats.size };
  } catch (error) {
    scene.findings.push(`Cannot read ${path}: ${messageOf(error)}`);
    return undefined;
  }
}

/**
 * The rollouts that are recent or belong to a `loaded` thread, and that `matter`.
 * Each file is read once for each time that it changes.
 */
export async function readRecentRollouts(
  scene: Scene,
  folder: string,
  loaded: Set<string>,
  matters: (rollout: KnownRollout) => boolean,
): Promise<KnownRollout[]> {
  const cache = new Cache(['codex', folder]);
  const table = cache.table<Index>('rollouts', 16);
  const index = table.get('index') ?? { searchedAt: 0, rollouts: {} };
  const rollouts = new Map(Object.entries(index.rollouts));
  const seen = new Set([...rollouts.values()].map(({ thread }) => thread));
  const threads = [...loaded].filter((thread) => !seen.has(thread));
  const writtenSince = scene.now - RECENT_MS;
  // A time ahead of ours means that the clock was set back.
  const changedSince = index.searchedAt > scene.now ? writtenSince : Math.max(index.searchedAt, writtenSince);
  const found = scene.quick ? [] : await searchRollouts(folder, { writtenSince, changedSince, threads });

  const findingsBefore = scene.findings.length;
  const isCurrent: Currency = ({ thread, writtenAt }) => writtenAt >= writtenSince || loaded.has(thread);
  const due = new Set(found);
  for (const [path, rollout] of rollouts) if (!isCurrent(rollout) || matters(rollout)) due.add(path);
  let changed = false;
  for (const path of due) {
    const known = rollouts.get(path);
    const fresh = refreshed(scene, path, isCurrent, known);
    if (fresh) rollouts.set(path, fresh);
    else rollouts.delete(path);
    changed ||= rollouts.get(path) !== known;
  }
  // What could not be read has to be found again.
  const complete = !scene.quick && scene.findings.length === findingsBefore;
  if (changed || (complete && found.length > 0)) {
    const wasCopied = found.filter((path) => !rollouts.has(path)).length >= SMALLEST_COPY;
    const overlap = wasCopied ? OVERLAP_AFTER_COPY_MS : OVERLAP_MS;
    const searchedAt = complete ? Math.max(changedSince, scene.now - overlap) : index.searchedAt;
    table.set('index', { searchedAt, rollouts: Object.fromEntries(rollouts) });
    cache.save();
  }
  return [...rollouts.values()].filter(matters);
}
