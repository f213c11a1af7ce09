import { Scissors, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ArchiveEntry } from '../../shared/archive';
import { formatBytes } from '../../shared/bytes';
import { Button } from '../kit/Button';
import { type Entries, purge, slim } from './operations';

/** The sum, which is a lower bound when some sizes are unknown. */
export function totalInWords(sizes: (number | null | undefined)[]): string {
  const total = formatBytes(sizes.reduce<number>((sum, size) => sum + (size ?? 0), 0));
  return sizes.some((size) => size == null) ? `at least ${total}` : total;
}

export function whyNotSlim(entries: ArchiveEntry[]): string | undefined {
  return entries.every(({ rebuildable_bytes }) => rebuildable_bytes === 0)
    ? 'There is no rebuildable folder to drop.'
    : undefined;
}

interface FreeSpaceProps {
  lists: { repo: string; entries: ArchiveEntry[] }[];
  which: 'all' | 'these';
  /** The history that the entries share, where they are the last to need it. */
  sharedBytes?: number;
}

/** Slim and Purge for many entries at once, each with what it frees. */
export function FreeSpace({ lists, which, sharedBytes = 0 }: FreeSpaceProps): ReactNode {
  const all = lists.flatMap(({ entries }) => entries);
  const frees = (sizes: ArchiveEntry['bytes'][]) =>
    sizes.some(Boolean) && <span className="count">{totalInWords(sizes)}</span>;
  const those = (takes: (entry: ArchiveEntry) => boolean): Entries =>
    lists
      .map(({ repo, entries }) => ({ repo, ids: entries.filter(takes).map(({ id }) => id) }))
      .filter(({ ids }) => ids.length > 0);
  return (
    <>
      <Button
        icon={Scissors}
        why={whyNotSlim(all)}
        hint="Drop the folders that can be rebuilt"
        onClick={() => slim(those((entry) => entry.rebuildable_bytes !== 0))}
      >
        Slim {which}… {frees(all.map(({ rebuildable_bytes }) => rebuildable_bytes))}
      </Button>
      <Button icon={Trash2} hint="Delete them for good" onClick={() => purge(those(() => true))}>
        Purge {which}… {frees([...all.map(({ bytes }) => bytes), sharedBytes])}
      </Button>
    </>
  );
}
