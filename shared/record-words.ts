import { formatDuration } from './duration';
import type { WorktreeRecord } from './records';

export function isExpired(record: WorktreeRecord | null | undefined, now = Date.now()): boolean {
  return record?.expires_at !== undefined && Date.parse(record.expires_at) <= now;
}

/** "5h left", "expired 2d ago" or "ephemeral". */
export function lifeLabel(record: WorktreeRecord, now = Date.now()): string | undefined {
  if (!record.expires_at) return record.ephemeral ? 'ephemeral' : undefined;
  const seconds = (Date.parse(record.expires_at) - now) / 1000;
  if (seconds <= 0) return `expired ${formatDuration(-seconds)} ago`;
  // Rounding down would call a new worktree with a TTL of 2h "1h left".
  return `${record.ephemeral ? 'ephemeral, ' : ''}${formatDuration(seconds * 1.05)} left`;
}

export function customLabels({ custom = {} }: WorktreeRecord): string[] {
  return Object.entries(custom).map(([key, value]) => `${key}=${value}`);
}
