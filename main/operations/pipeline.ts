import { createHash } from 'node:crypto';
import { AgentwtError, messageOf } from '../../shared/errors';
import type { OperationReport, Plan, PlanItem } from '../../shared/operations';
import type { CallContext } from '../procedures/handler';
import { dataPath } from '../system/data-folder';
import { errorCode } from '../system/files';
import { isUndoable } from './history';
import { readEntry } from './journal';
import type { DraftItem, Operation, Proposal } from './operation';
import { lockAndRecover, recoverInterrupted } from './recovery';
import { describeFailure, JournalledRun } from './run';

/** A procedure's input. Its boolean fields are what a refusal's `passed_by` names. */
export type OperationInput = { confirm?: string[] } & Record<string, unknown>;

const WHATEVER_IS_SELECTED = '*';

function presentItem(operation: string, item: DraftItem, input: OperationInput): PlanItem {
  const { id, label, summary, group, selected = true, sections = [], refusals = [], facts } = item;
  const passed = refusals.filter(({ passed_by: flag }) => flag && input[flag] === true);
  const overridden = { title: 'Going ahead although', lines: passed.map(({ message }) => message), at_stake: true };
  const agreed = JSON.stringify([operation, id, facts, refusals.map(({ code }) => code)]);
  return {
    id,
    label,
    summary,
    group,
    selected,
    sections: passed.length > 0 ? [overridden, ...sections] : sections,
    refusals: refusals.filter((refusal) => !passed.includes(refusal)),
    fingerprint: createHash('sha256').update(agreed).digest('hex').slice(0, 16),
  };
}

function present(operation: string, { title, items, notes = [] }: Proposal, input: OperationInput): Plan {
  return { title, items: items.map((item) => presentItem(operation, item, input)), notes };
}

async function propose(operation: Operation, context: CallContext): Promise<Proposal> {
  const planning = new AbortController();
  const abort = (): void => planning.abort(context.signal?.reason);
  context.signal?.throwIfAborted();
  context.signal?.addEventListener('abort', abort);
  try {
    return await operation.plan({ ...context, signal: context.signal && planning.signal });
  } finally {
    context.signal?.removeEventListener('abort', abort);
  }
}

async function carryOut(proposal: Proposal, plan: Plan, confirmed: Set<string>, run: JournalledRun): Promise<void> {
  const accepted = proposal.items.filter((_, i) => {
    const item = plan.items[i]!;
    const wanted = confirmed.has(item.fingerprint);
    if (item.refusals.length === 0) return wanted;
    const reasons = item.refusals.map(({ message, remedy }) => `${message} ${remedy}`).join(' ');
    if (wanted || item.selected) run.report(item, 'refused', reasons);
    return false;
  });
  const unreached = (): DraftItem[] => accepted.filter(({ id }) => !run.results.has(id));
  try {
    if (accepted.length > 0) await proposal.apply(accepted, run);
    for (const item of unreached()) run.report(item, 'skipped', run.signal?.aborted ? 'Cancelled.' : 'Not reached.');
  } catch (error) {
    const rest = unreached();
    if (rest.length === 0) throw error;
    for (const item of rest) {
      if (run.signal?.aborted) run.report(item, 'skipped', 'Cancelled.');
      else run.report(item, 'failed', describeFailure(error));
    }
  } finally {
    run.close();
  }
}

function explainDataFolder(error: unknown): never {
  if (error instanceof AgentwtError || !/^E[A-Z]+$/.test(String(errorCode(error)))) throw error;
  throw new AgentwtError(
    'data_folder_unwritable',
    `Cannot write to ${dataPath()}: ${messageOf(error)}`,
    'Free some space there, or correct its permissions. Nothing was changed.',
  );
}

/** Without `confirm` it only plans. With it: lock, recover, plan afresh, compare, apply, journal. */
export async function runOperation<Item extends DraftItem>(
  operation: Operation<Item>,
  input: OperationInput,
  context: CallContext,
): Promise<OperationReport> {
  const { name } = operation;
  const recovered = await recoverInterrupted();
  const withRecovered = (plan: Plan): Plan => ({ ...plan, notes: [...recovered, ...plan.notes] });
  const answer = (state: OperationReport['state'], plan: Plan, ok: boolean): OperationReport => ({
    operation: name,
    state,
    ok,
    plan: withRecovered(plan),
    results: [],
    ...(recovered.length > 0 && { recovered }),
  });
  if (!input.confirm) {
    const plan = present(name, await propose(operation, context), input);
    return answer('planned', plan, !plan.items.some(({ selected, refusals }) => selected && refusals.length > 0));
  }

  const locks = [...new Set(await operation.locks())];
  const held = await lockAndRecover(locks, name, context).catch(explainDataFolder);
  recovered.push(...held.recovered.filter((report) => !recovered.includes(report)));
  let proposal: Proposal, plan: Plan, run: JournalledRun;
  try {
    proposal = await propose(operation, context);
    plan = present(name, proposal, input);
    const selected = plan.items.filter((item) => item.selected).map(({ fingerprint }) => fingerprint);
    const confirmed = new Set(input.confirm.flatMap((print) => (print === WHATEVER_IS_SELECTED ? selected : print)));
    const offered = new Set(plan.items.map(({ fingerprint }) => fingerprint));
    if ([...confirmed].some((print) => !offered.has(print))) return answer('changed', plan, false);
    await context.showPlan?.(withRecovered(plan));
    run = new JournalledRun({ operation: name, title: plan.title, locks, undoes: operation.undoes?.() }, context);
    await carryOut(proposal, plan, confirmed, run);
  } finally {
    held.release();
  }
  await proposal.afterwards?.([...run.results.values()], run);

  const position = new Map(plan.items.map(({ id }, i) => [id, i]));
  const results = [...run.results.values()].sort((a, b) => (position.get(a.id) ?? -1) - (position.get(b.id) ?? -1));
  const entry = run.id ? readEntry(run.id) : undefined;
  const ok = results.every(({ outcome }) => outcome === 'done');
  return {
    ...answer('applied', plan, ok),
    results,
    ...(entry && { journal_id: entry.id, undoable: !entry.undoes && (await isUndoable(entry)) }),
  };
}
