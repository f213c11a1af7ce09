import type { Journal, JournalEntry } from '../../shared/operations';
import { findReversal } from './find-reversal';
import { type Entry, journalIds, type JournalStep, readEntry } from './journal';

export interface PastEntry extends Entry {
  /** The steps that were done and that no undo has reversed. */
  standing: JournalStep[];
}

function doneSteps({ steps }: Entry): JournalStep[] {
  return steps.filter(({ state }) => state === 'done');
}

/** The journal, newest first, read only as far as the caller goes. */
export function* readHistory(): Generator<PastEntry> {
  const undone = new Set<string>();
  for (const id of journalIds()) {
    const entry = readEntry(id);
    if (!entry) continue;
    const standing = doneSteps(entry).filter(({ number }) => !undone.has(`${id} ${number}`));
    for (const number of standing.flatMap(({ undoes = [] }) => undoes)) undone.add(`${entry.undoes} ${number}`);
    yield { ...entry, standing };
  }
}

export async function isUndoable(entry: Entry, steps = doneSteps(entry)): Promise<boolean> {
  const reversals = await Promise.all([...new Set(steps.map(({ kind }) => kind))].map(findReversal));
  return !entry.pending && reversals.some(({ undo }) => typeof undo !== 'string');
}

async function present(entry: PastEntry): Promise<JournalEntry> {
  const { id, operation, title, results, undoes, standing } = entry;
  return {
    id,
    operation,
    title,
    started_at: entry.startedAt,
    repositories: entry.locks,
    state: entry.pending ? 'unfinished' : entry.recovered ? 'recovered' : 'finished',
    results,
    undoable: await isUndoable(entry, standing),
    undone: standing.length === 0 && doneSteps(entry).length > 0,
    undoes,
  };
}

/** The newest entries about one repository, or about all. */
export async function readLog(commonDir: string | undefined, limit: number): Promise<Journal> {
  const entries: PastEntry[] = [];
  for (const entry of readHistory()) {
    if (!commonDir || entry.locks.includes(commonDir)) entries.push(entry);
    if (entries.length >= limit) break;
  }
  return { entries: await Promise.all(entries.map(present)) };
}
