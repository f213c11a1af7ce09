import { placeOf } from '../../git/common-dir';
import { readRegistrations, type Registration } from '../../git/worktree-list';
import type { DoneStep, Reversal, UndoItem } from '../operation';
import { changeLocks, describeLock, type LockChange, type LockItem } from '../unlock';

async function readRegistration({ commonDir, path }: LockChange): Promise<Registration | undefined> {
  return (await readRegistrations(placeOf(commonDir))).find((registration) => registration.path === path);
}

async function planReverse(step: DoneStep<LockChange>): Promise<LockItem & UndoItem> {
  const { intent } = step;
  const now = await readRegistration(intent);
  const message = now ? 'Its lock has been changed since.' : `${intent.path} is no longer a worktree.`;
  return {
    ...step.items[0]!,
    summary: intent.before === undefined ? 'Lifts the lock again.' : 'Locks it again, with the reason that it had.',
    refusals:
      now && now.locked === intent.after ? [] : [{ code: 'changed_since', message, remedy: 'Leave it as it is.' }],
    facts: intent,
    undoes: [step],
    change: { ...intent, before: intent.after, after: intent.before },
  };
}

export const reversal: Reversal<LockChange, LockItem & UndoItem> = {
  async recover(change) {
    const finished = (await readRegistration(change))?.locked !== change.before;
    return { finished, message: finished ? describeLock(change) : 'The lock is as it was.' };
  },
  undo: async (steps) => ({ items: await Promise.all(steps.map(planReverse)), apply: changeLocks }),
};
