import pLimit from 'p-limit';
import { newEntryId } from '../archive/manifest';
import type { ArchiveRequest } from '../archive/request';
import { type Stored, storeEntry } from '../archive/store';
import type { DraftItem, Outcome, Run } from './operation';

export interface ArchiveIntent {
  id: string;
}

export type ArchiveItem = DraftItem & { request: ArchiveRequest };

const SIDE_BY_SIDE = 4;

export function describeStored({ manifest, keptBranches }: Stored): Outcome {
  const { members, loose } = manifest;
  const hadFiles = loose.length > 0 || members.some(({ worktree }) => worktree);
  const lostBranch = keptBranches.length === 0 && members.some(({ branch }) => branch?.delete);
  const what = hadFiles
    ? `Removed${lostBranch ? ' with its branch' : ''}, and kept`
    : lostBranch
      ? 'Deleted, and kept'
      : 'Kept';
  return { message: [`${what} in the archive.`, ...keptBranches].join(' '), archive_id: manifest.id };
}

/** Archives each item's request as one entry, in a step that recovery and undo know. Any operation can apply it. */
export async function archiveItems(items: ArchiveItem[], run: Run): Promise<void> {
  const inTurn = pLimit(SIDE_BY_SIDE);
  let done = 0;
  const archive = async (item: ArchiveItem): Promise<void> => {
    const intent: ArchiveIntent = { id: newEntryId() };
    let stored: Stored | undefined;
    await run.step(
      item,
      intent,
      async () => describeStored((stored = await storeEntry(intent.id, item.request))),
      'archive',
    );
    if (stored?.keptBranches.length) run.report(item, 'failed', describeStored(stored));
    run.emit({ type: 'progress', message: 'Archiving', done: ++done, total: items.length });
  };
  const outcomes = await Promise.allSettled(items.map((item) => inTurn(archive, item)));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}
