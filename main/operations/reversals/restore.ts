import { messageOf } from '../../../shared/errors';
import { readManifest } from '../../archive/manifest';
import { hasBegunToLeave, restoreEntry } from '../../archive/restore';
import { LOCAL_PREFIX } from '../../git/refs';
import { type ArchiveItem, archiveItems } from '../archive-step';
import type { DoneStep, Reversal, UndoItem } from '../operation';
import { describeRestored, type RestoreIntent } from '../restore';

type Item = UndoItem & Partial<ArchiveItem>;

async function planRemovalAgain(step: DoneStep<RestoreIntent>, signal?: AbortSignal): Promise<Item> {
  const { destination, members } = step.intent;
  const refuse = (message: string): Item => ({
    ...step.items[0]!,
    summary: 'Cannot be undone.',
    refusals: [
      {
        code: 'not_undoable',
        message,
        remedy: 'Remove what you do not want with `agentwt remove` or `agentwt set remove`.',
      },
    ],
    facts: null,
    undoes: [step],
  });
  if (members.length !== 1 || destination.loose.length > 0)
    return refuse('It brought back more than a worktree or a branch.');
  const [{ gitDir, deletedBranch }, { path, branch }] = [members[0]!, destination.members[0]!];
  const [{ planRemovals }, { withoutFlags }] = await Promise.all([import('../remove'), import('../removal-guard')]);
  try {
    const [item] = await planRemovals(gitDir, [path ?? LOCAL_PREFIX + branch], deletedBranch || !path, signal);
    return item!.request.members[0]?.branch === branch
      ? { ...item!, refusals: withoutFlags(item!.refusals), undoes: [step] }
      : refuse('It is on another branch now.');
  } catch (error) {
    signal?.throwIfAborted();
    return refuse(messageOf(error));
  }
}

export const reversal: Reversal<RestoreIntent, Item> = {
  async recover(intent, { error }) {
    const manifest = readManifest(intent.id);
    const stillWhole = { finished: false, message: 'The entry is still whole in the archive.' };
    const isWhole = (): boolean =>
      Boolean(manifest && !hasBegunToLeave(manifest, intent.destination) && readManifest(intent.id));
    if (error && isWhole()) return stillWhole;
    try {
      await restoreEntry(intent.id, intent.destination);
    } catch (cause) {
      if (isWhole()) return stillWhole;
      throw cause;
    }
    return { finished: true, ...describeRestored(intent) };
  },
  undo: async (steps, { signal }) => ({
    items: await Promise.all(steps.map((step) => planRemovalAgain(step, signal))),
    apply: (items, run) => archiveItems(items as ArchiveItem[], run),
  }),
};
