import { messageOf } from '../../shared/errors';
import type { CallContext } from '../procedures/handler';
import { findReversal } from './find-reversal';
import { append, closeEntry, type Entry, type JournalStep, pendingIds, readEntry } from './journal';
import { type Release, takeLocks, tryLocks } from './lock';

async function recoverStep({ id, operation }: Entry, step: JournalStep): Promise<string> {
  const { finished, intent, ...outcome } = await (await findReversal(step.kind)).recover(step.intent, {});
  const verb = finished ? 'Finished' : 'Rolled back';
  for (const item of step.items) {
    const message = `${verb} after an interruption. ${outcome.message}`;
    append(id, { result: { ...item, ...outcome, outcome: finished ? 'done' : 'failed', message } });
  }
  append(id, { step: { number: step.number, state: finished ? 'done' : 'rolled_back', intent } });
  const labels = step.items.map(({ label }) => label).join(', ');
  return `${verb} the interrupted ${operation}${labels && ` of ${labels}`}. ${outcome.message}`;
}

/** The caller holds the entry's locks, so whoever wrote it is gone. */
async function recoverEntry(id: string): Promise<string[]> {
  const entry = readEntry(id);
  if (!entry?.pending) return [];
  const reports: string[] = [];
  let settled = true;
  for (const step of entry.steps.filter(({ state }) => state === 'begun').reverse()) {
    try {
      reports.push(await recoverStep(entry, step));
    } catch (error) {
      settled = false;
      reports.push(`Cannot yet finish or roll back the interrupted ${entry.operation} (${id}): ${messageOf(error)}`);
    }
  }
  if (!settled) return reports;
  append(id, { recovered_at: new Date().toISOString() });
  closeEntry(id);
  if (reports.length > 0) return reports;
  const done = entry.results.filter(({ outcome }) => outcome === 'done').map(({ label }) => label);
  const extent = done.length > 0 ? `It had finished ${done.join(', ')}, and began nothing else` : 'It changed nothing';
  return [`The ${entry.operation} (${id}) was interrupted between steps. ${extent}.`];
}

/** Finishes or rolls back what a crash left, and says which. Operations that are still running are left alone. */
export async function recoverInterrupted(): Promise<string[]> {
  const reports: string[] = [];
  for (const id of pendingIds()) {
    let release: Release | undefined;
    try {
      const entry = readEntry(id);
      release = entry && tryLocks(entry.locks, 'recovery');
      if (release) reports.push(...(await recoverEntry(id)));
    } catch (error) {
      reports.push(`Cannot recover the journal entry ${id}: ${messageOf(error)}`);
    } finally {
      release?.();
    }
  }
  return reports;
}

/** Takes the locks, and first settles whatever their last holder left unfinished. */
export async function lockAndRecover(
  names: string[],
  purpose: string,
  context: CallContext,
): Promise<{ release: Release; recovered: string[] }> {
  const release = await takeLocks(names, purpose, context);
  let wider: string[];
  try {
    const left = pendingIds()
      .flatMap((id) => readEntry(id) ?? [])
      .filter(({ locks }) => locks.some((name) => names.includes(name)));
    wider = left.flatMap(({ locks }) => locks).filter((name) => !names.includes(name));
    if (wider.length === 0) {
      const recovered: string[] = [];
      for (const { id } of left) recovered.push(...(await recoverEntry(id)));
      return { release, recovered };
    }
  } catch (error) {
    release();
    throw error;
  }
  // Taking more locks now would break their order.
  release();
  return lockAndRecover([...names, ...wider], purpose, context);
}
