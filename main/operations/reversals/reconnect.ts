import { readPointer, writePointers } from '../../git/pointers';
import type { DoneStep, Reversal, UndoItem } from '../operation';
import { type Reconnection, type ReconnectItem, reconnectItems } from '../reconnect';

async function planReverse(step: DoneStep<Reconnection>): Promise<ReconnectItem & UndoItem> {
  const { from, to, pointers, reversed } = step.intent;
  const intact = await Promise.all(
    pointers.map(async ({ kind, after }) => (await readPointer(kind, after.file)) === after.value),
  );
  const changed = {
    code: 'changed_since',
    message: 'It has been moved or removed since.',
    remedy: 'Leave it as it is.',
  };
  const swapped = pointers.map(({ kind, before, after }) => ({ kind, before: after, after: before }));
  return {
    ...step.items[0]!,
    summary: `Registers it at ${from} again. Its files stay where they are.`,
    refusals: intact.every(Boolean) ? [] : [changed],
    facts: pointers,
    undoes: [step],
    reconnection: { ...step.intent, from: to, to: from, pointers: swapped, reversed: !reversed },
  };
}

export const reversal: Reversal<Reconnection, ReconnectItem & UndoItem> = {
  async recover({ pointers, from }) {
    await writePointers(pointers, 'before');
    return { finished: false, message: `It is registered at ${from}, as before.` };
  },
  undo: async (steps) => ({ items: await Promise.all(steps.map(planReverse)), apply: reconnectItems }),
};
