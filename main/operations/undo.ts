import { AgentwtError } from '../../shared/errors';
import type { CallContext } from '../procedures/handler';
import { findReversal } from './find-reversal';
import { type PastEntry, readHistory } from './history';
import type { JournalStep } from './journal';
import type { Operation, Proposal, Run, UndoItem } from './operation';

type Part = Omit<Proposal<UndoItem>, 'title'> & { kind: string };

/** Without an id, repeated undos walk back through the journal. */
function findEntry(id: string | undefined, commonDir: string | undefined): PastEntry {
  for (const entry of readHistory()) {
    const isLast = !entry.undoes && entry.standing.length > 0 && (!commonDir || entry.locks.includes(commonDir));
    if (id ? entry.id === id : isLast) return entry;
  }
  const remedy = 'Run `agentwt log` to see the journal.';
  if (id) throw new AgentwtError('not_found', `The journal has no entry ${id}.`, remedy);
  throw new AgentwtError('nothing_to_undo', 'There is nothing to undo.', remedy);
}

/** Runs of steps of one kind, newest first. */
function groupByKind(steps: JournalStep[]): JournalStep[][] {
  const groups: JournalStep[][] = [];
  for (const step of [...steps].reverse()) {
    if (groups.at(-1)?.[0]?.kind === step.kind) groups.at(-1)!.push(step);
    else groups.push([step]);
  }
  return groups;
}

async function planPart(steps: JournalStep[], context: CallContext): Promise<Part> {
  const { kind } = steps[0]!;
  const { undo } = await findReversal(kind);
  if (typeof undo !== 'string') return { kind, ...(await undo(steps, context)) };
  const remedy = 'To undo an earlier operation, name its id from `agentwt log`.';
  const items = steps.map((step) => ({
    ...(step.items[0] ?? { id: `${kind} ${step.number}`, label: kind }),
    summary: 'Cannot be undone.',
    refusals: [{ code: 'not_undoable', message: undo, remedy }],
    facts: null,
    undoes: [step],
  }));
  return { kind, items, apply: async () => {} };
}

function withDefaultKind(run: Run, ownKind: string): Run {
  return {
    ...run,
    step: (items, intent, act, kind = ownKind) => run.step(items, intent, act, kind),
    begin: (items, intent, kind = ownKind) => run.begin(items, intent, kind),
  };
}

/** Reverses the entry `id`, or else the last operation on the repository, or on any when there is none. */
export function undoOperation(id: string | undefined, commonDir: string | undefined): Operation<UndoItem> {
  let locked: PastEntry | undefined;
  return {
    name: 'undo',
    locks: async () => (locked = findEntry(id, commonDir)).locks,
    undoes: () => locked?.id,
    async plan(context) {
      const entry = findEntry(id, commonDir);
      if (entry.pending || (locked && locked.id !== entry.id)) {
        throw new AgentwtError(
          'busy',
          `"${entry.title}" ran at the same time.`,
          'Check `agentwt log`, then try again.',
        );
      }
      if (entry.standing.length === 0) {
        const message = `"${entry.title}" changed nothing, or has been undone already.`;
        throw new AgentwtError('nothing_to_undo', message, 'Run `agentwt log` to see the journal.');
      }
      const parts = await Promise.all(groupByKind(entry.standing).map((steps) => planPart(steps, context)));
      const items = parts.flatMap((part) => part.items);
      for (const item of items) item.facts = [entry.id, item.facts];
      return {
        title: `Undo: ${entry.title}`,
        items,
        notes: parts.flatMap(({ notes = [] }) => notes),
        async apply(accepted, run) {
          for (const part of parts) {
            const own = accepted.filter((item) => part.items.includes(item));
            if (own.length > 0) await part.apply(own, withDefaultKind(run, part.kind));
          }
        },
      };
    },
  };
}
