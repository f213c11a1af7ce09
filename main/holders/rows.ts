import { join } from 'node:path';
import { describeHolder } from '../../shared/holder-words';
import type { Holder, Session, UncommittedWork } from '../../shared/holders';
import type { Settings } from '../../shared/settings';
import type { Reason } from '../../shared/status';
import { pathOnDisk } from '../git/paths';
import type { ChangedPath } from '../git/status';
import { type Changes, withoutNoise } from '../inventory/changes';
import type { Inventory } from '../inventory/inventory';
import type { Worktree } from '../inventory/worktrees';
import { lstatIfPresent } from '../system/files';
import { parseClaudeLock } from './claude-lock';
import type { HolderReading } from './read-holders';
import { rescueCommand } from './rescue';

const DOING: Record<Holder['status'], string> = {
  waiting: 'waits for you here',
  busy: 'is working here',
  idle: 'is open here',
  running: 'is active here',
  unknown: 'may be active here',
};

export function sessionOf(reading: HolderReading, { path }: Worktree): Session | null | undefined {
  const holders = reading.holders.get(path);
  return holders && holders[0] && { ...holders[0], others: holders.slice(1) };
}

/** `live_agent` is passed by no flag. `held` and `holders_unknown` are passed by `ignore_holders`. */
export function holderReason(holder: Holder): Reason {
  const doing = holder.kind === 'process' ? 'has its working directory here' : DOING[holder.status];
  const message = `${describeHolder(holder)} ${doing}${holder.note ? ` (${holder.note})` : ''}.`;
  return { code: holder.blocks ? 'live_agent' : 'held', message };
}

/** One for each holder, and one for a lock whose Claude session has ended. */
export function holderReasons(reading: HolderReading, { path, locked }: Worktree): Reason[] {
  const holders = reading.holders.get(path);
  if (!holders) return [{ code: 'holders_unknown', message: 'Whether an agent is in it is unknown.' }];
  const lock = parseClaudeLock(locked);
  const reasons = holders.map(holderReason);
  if (!lock || holders.some(({ agent, pid }) => agent === 'claude' && pid === lock.pid)) return reasons;
  const message = `Its lock was left by Claude session ${lock.name} (pid ${lock.pid}), which has ended.`;
  return [...reasons, { code: 'stale_lock', message }];
}

/** The index stands in for a path that was deleted. Absent when no time can be read. */
function oldestChange({ path, adminDir }: Worktree, work: ChangedPath[]): number | undefined {
  const timeAt = (file: string | Buffer): number | undefined => {
    try {
      return lstatIfPresent(file)?.mtimeMs;
    } catch {
      return undefined;
    }
  };
  const indexTime = (adminDir && timeAt(join(adminDir, 'index'))) || Infinity;
  let oldest = Infinity;
  for (const entry of work) oldest = Math.min(oldest, timeAt(pathOnDisk(path, entry.path)) ?? indexTime);
  return oldest === Infinity ? undefined : oldest;
}

/** Absent for the primary checkout, and where there is no known work but untracked noise. */
export function uncommittedOf(
  reading: HolderReading,
  worktree: Worktree,
  { inventory, settings, changes }: { inventory: Inventory; settings: Settings; changes?: Changes | Error },
): UncommittedWork | undefined {
  if (worktree.primary || !changes || changes instanceof Error) return undefined;
  const work = withoutNoise(changes, settings.noise);
  if (work.length === 0) return undefined;
  const oldest = oldestChange(worktree, work);
  const isRecent = oldest !== undefined && reading.now - oldest <= reading.threshold.seconds * 1000;
  return {
    standing: reading.holders.get(worktree.path)?.length ? 'held' : isRecent ? 'recent' : 'abandoned',
    paths: work.length,
    oldest_change: oldest === undefined ? undefined : new Date(oldest).toISOString(),
    remedy: rescueCommand(inventory, worktree, work, settings.noise, reading.now),
  };
}
