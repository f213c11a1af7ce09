import { formatBytes } from '../../shared/bytes';
import { shortOid } from '../../shared/text';
import { discardEntry } from '../archive/discard';
import { type Manifest, movesOf } from '../archive/manifest';
import { absentParts, measureEntry } from '../archive/sizes';
import { readSettings } from '../settings/store';
import { realPath } from '../system/files';
import { watchForMounts } from '../system/mounts';
import { deletionProgress, type EntryChoice, entryOperation } from './entry-operation';
import type { DraftItem, Operation } from './operation';
import { listSection } from './plan-section';

export const PURGED = 'Deleted for good.';

function describeContents({ members, loose }: Manifest): string[] {
  return [
    ...members.flatMap(({ folder, branch, head, label }) => [
      ...(folder ? [`The folder that was ${folder.from}, with its ignored and uncommitted files`] : []),
      ...(head
        ? [`The commits of ${branch?.name ?? label} (${shortOid(head)}) that the repository no longer has`]
        : []),
    ]),
    ...loose.map(({ from }) => `What was ${from}`),
  ];
}

async function planPurge(manifest: Manifest, signal?: AbortSignal): Promise<DraftItem> {
  const { id, label } = manifest;
  const size = await measureEntry(manifest, (await readSettings()).rebuildable, signal);
  const absent = absentParts(manifest);
  const mounts = movesOf(manifest).flatMap(({ to }) => (absent.includes(to) ? [] : watchForMounts(realPath(to)).found));
  return {
    id,
    label,
    summary: `${size ? `Frees ${formatBytes(size.bytes)}. ` : ''}It can never be restored. ${manifest.summary}`,
    sections: [
      ...listSection('Deleted for good', describeContents(manifest), true),
      ...listSection('Not there, and left behind if their device is only away', absent, true),
    ],
    refusals: mounts.map((path) => ({
      code: 'contains_mount',
      message: `${path} is a mount.`,
      remedy: 'Unmount it first.',
    })),
    facts: absent,
  };
}

export function purgeOperation(choice: EntryChoice): Operation {
  return entryOperation(choice, {
    name: 'purge',
    planEntry: planPurge,
    async apply(items, run) {
      for (const item of items) {
        await run.step(item, { id: item.id }, async () => {
          await discardEntry(item.id, deletionProgress(item, run));
          return { message: PURGED };
        });
      }
    },
  });
}
