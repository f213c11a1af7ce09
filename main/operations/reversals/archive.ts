import { readManifest } from '../../archive/manifest';
import { settleEntry } from '../../archive/store';
import { type ArchiveIntent, describeStored } from '../archive-step';
import type { DoneStep, Reversal, UndoItem } from '../operation';
import type { RestoreItem } from '../restore';

type Item = RestoreItem & UndoItem;

export const reversal: Reversal<ArchiveIntent, Item> = {
  async recover({ id }) {
    const stored = await settleEntry(id);
    return stored
      ? { finished: true, ...describeStored(stored) }
      : { finished: false, message: 'Nothing was removed.' };
  },
  async undo(steps) {
    const { restoreItems, restorePlanner } = await import('../restore');
    const planRestore = restorePlanner();
    const planStep = async (step: DoneStep<ArchiveIntent>): Promise<Item> => {
      const { id } = step.intent;
      const manifest = readManifest(id);
      if (manifest) return { ...(await planRestore(manifest)), undoes: [step] };
      const message = `Its archive entry ${id} has been restored or purged since.`;
      const refusals = [{ code: 'entry_gone', message, remedy: 'See `agentwt log`.' }];
      return {
        id,
        label: step.items[0]?.label ?? id,
        summary: 'Cannot be brought back.',
        refusals,
        facts: null,
        undoes: [step],
      };
    };
    const items: Item[] = [];
    for (const step of steps) items.push(await planStep(step));
    return { items, apply: restoreItems };
  },
};
