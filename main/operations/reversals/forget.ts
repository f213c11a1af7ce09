import { registeredFolderOf } from '../../git/git-dirs';
import { readRecord } from '../../sets/record';
import { isInside } from '../../system/files';
import { changeRecords, type ForgetItem, forgetItems, type RecordChange } from '../forget-step';
import type { DoneStep, Reversal, UndoItem } from '../operation';

function planReverse(step: DoneStep<RecordChange>): ForgetItem & UndoItem {
  const { records, restores } = step.intent;
  // Git gives the name of an admin dir out again once it has pruned it.
  const isAsLeft = records.every(({ adminDir, record }) => {
    const folder = registeredFolderOf(adminDir);
    return folder && isInside(folder, record.set!) && (readRecord(adminDir) !== undefined) === Boolean(restores);
  });
  const changed = {
    code: 'changed_since',
    message: 'Its registrations have changed since.',
    remedy: 'Leave it as it is.',
  };
  return {
    ...step.items[0]!,
    summary: restores ? 'Drops its records again.' : 'Writes its records back.',
    refusals: isAsLeft ? [] : [changed],
    facts: step.intent,
    undoes: [step],
    change: { records, restores: !restores },
  };
}

export const reversal: Reversal<RecordChange, ForgetItem & UndoItem> = {
  recover: async (change) => ({ finished: true, message: changeRecords(change) }),
  undo: async (steps) => ({ items: steps.map(planReverse), apply: forgetItems }),
};
