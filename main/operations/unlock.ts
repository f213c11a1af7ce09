import { placeOf, readCommonDir } from '../git/common-dir';
import { setWorktreeLock } from '../git/worktree-lock';
import { readInventory } from '../inventory/inventory';
import { resolveTarget } from '../inventory/targets';
import type { DraftItem, Operation, Run } from './operation';

/** The lock's reason before and after. Absent means unlocked. */
export interface LockChange {
  commonDir: string;
  path: string;
  before?: string;
  after?: string;
}

export type LockItem = DraftItem & { change: LockChange };

export function describeLock({ after }: LockChange): string {
  return after === undefined ? 'Unlocked.' : 'Locked again.';
}

export async function changeLocks(items: LockItem[], run: Run): Promise<void> {
  for (const item of items) {
    const { change } = item;
    await run.step(item, change, async () => {
      await setWorktreeLock(placeOf(change.commonDir), change.path, change.after);
      return { message: describeLock(change), path: change.path };
    });
  }
}

export function unlockOperation(folder: string, name: string): Operation<LockItem> {
  return {
    name: 'unlock',
    locks: async () => [await readCommonDir(folder)],
    async plan({ signal }) {
      const inventory = await readInventory(folder, signal);
      const { id, label, worktree } = resolveTarget(inventory, name, folder);
      const reason = worktree?.locked;
      const notLocked = { code: 'not_locked', message: `${label} is not locked.`, remedy: 'Nothing needs doing.' };
      const item: LockItem = {
        id,
        label,
        summary: 'Lifts the lock, so that the worktree can be moved or removed.',
        sections: reason ? [{ title: 'Why it was locked', lines: [reason], at_stake: true }] : [],
        refusals: reason === undefined ? [notLocked] : [],
        facts: reason,
        change: { commonDir: inventory.repo.commonDir, path: id, before: reason },
      };
      return { title: `Unlock ${label}`, items: [item], apply: changeLocks };
    },
  };
}
