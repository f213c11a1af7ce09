import { basename } from 'node:path';
import { type Creation, settleCreation } from '../../checkouts/additions';
import { lstatIfPresent } from '../../system/files';
import type { ArchiveItem } from '../archive-step';
import type { DoneStep, Reversal, UndoItem } from '../operation';

type Item = ArchiveItem & UndoItem;

export const reversal: Reversal<Creation, Item> = {
  async recover(creation, { error }) {
    const { additions, set } = creation;
    // A failure that we saw has taken back its own worktrees, and whatever else is at those paths is not ours.
    const left = error ? additions.filter(({ path }) => lstatIfPresent(path)) : await settleCreation(creation);
    const paths = left.map(({ path }) => path).join(', ');
    if (left.length === 0) return { finished: false, message: 'Nothing was created.' };
    if (error) return { finished: false, message: `Still there: ${paths}` };
    if (left.length < additions.length)
      return { finished: false, message: `Used since, and so left in place: ${paths}` };
    const path = set ?? left[0]!.path;
    return { finished: true, path, message: `It is at ${path}, without its ignored files and its set-up.` };
  },
  async undo(steps, { signal }) {
    const [{ planGroupRemoval }, { withoutFlags }, { archiveItems }] = await Promise.all([
      import('../group-removal'),
      import('../removal-guard'),
      import('../archive-step'),
    ]);
    const planStep = async (step: DoneStep<Creation>): Promise<Item> => {
      const { additions, set } = step.intent;
      const members = additions.map(({ label, path, commonDir, branch, start }) => ({
        alias: label,
        path,
        commonDir,
        deletesBranch: (now?: string) => start !== undefined && now === branch,
      }));
      const group = { operation: 'undo', label: set ? basename(set) : step.items[0]!.label, folder: set, members };
      const item = await planGroupRemoval(group, signal);
      return { ...item, refusals: withoutFlags(item.refusals), undoes: [step] };
    };
    return { items: await Promise.all(steps.map(planStep)), apply: archiveItems };
  },
};
