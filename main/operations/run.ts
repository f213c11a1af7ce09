import { AgentwtError, messageOf } from '../../shared/errors';
import type { ItemResult } from '../../shared/operations';
import type { WorkEvent } from '../../shared/transport';
import type { CallContext } from '../procedures/handler';
import { findReversal } from './find-reversal';
import { append, closeEntry, flush, type Heading, openEntry } from './journal';
import type { DraftItem, Outcome, Run, Step } from './operation';

export function describeFailure(error: unknown): string {
  if (error instanceof AgentwtError) return `${error.message} ${error.remedy}`;
  return messageOf(error).replace(/\.?$/, '.');
}

/** Carries out steps and keeps their journal entry, which is opened by the first of them. */
export class JournalledRun implements Run {
  readonly signal?: AbortSignal;
  readonly results = new Map<string, ItemResult>();
  id?: string;
  private steps = 0;
  private unsettled = new Set<number>();

  constructor(
    private readonly heading: Heading,
    private readonly context: CallContext,
  ) {
    this.signal = context.signal;
  }

  emit = (event: WorkEvent): void => this.context.emit?.(event);

  report: Run['report'] = ({ id, label }, outcome, details) => {
    const result = { id, label, outcome, ...(typeof details === 'string' ? { message: details } : details) };
    this.results.set(id, result);
    this.note({ result });
    this.emit({ type: 'step', item: id, state: outcome });
  };

  step: Run['step'] = async (items, intent, act, kind) => {
    if (this.signal?.aborted) {
      for (const item of [items].flat()) this.report(item, 'skipped', 'Cancelled.');
      return false;
    }
    const step = await this.begin(items, intent, kind);
    let outcome: Outcome;
    try {
      outcome = await act(step);
    } catch (error) {
      return step.fail(error);
    }
    step.done(outcome);
    return true;
  };

  begin = async <Intent>(
    subjects: DraftItem | DraftItem[],
    firstIntent: Intent,
    kind = this.heading.operation,
  ): Promise<Step<Intent>> => {
    const id = this.open();
    const number = ++this.steps;
    const items = [subjects].flat().map((item) => ({ id: item.id, label: item.label }));
    const undoes = [subjects].flat().flatMap((item) => item.undoes?.map((step) => step.number) ?? []);
    let intent = firstIntent;
    append(id, { step: { number, kind, state: 'begun', items, intent, undoes } });
    await flush(id);
    this.unsettled.add(number);
    for (const item of items) this.emit({ type: 'step', item: item.id, state: 'started' });

    const settle = (finished: boolean, outcome: Outcome, lastIntent?: unknown): boolean => {
      for (const item of items) this.report(item, finished ? 'done' : 'failed', outcome);
      const state = finished ? 'done' : 'rolled_back';
      if (this.note({ step: { number, state, intent: lastIntent } })) this.unsettled.delete(number);
      return finished;
    };
    return {
      async update(next) {
        append(id, { step: { number, intent: next } });
        intent = next;
        await flush(id);
      },
      done: (outcome) => void settle(true, outcome),
      fail: async (error) => {
        try {
          const reversal = await findReversal(kind);
          const { finished, intent: last, ...outcome } = await reversal.recover(intent, { error });
          const message = finished ? outcome.message : `${describeFailure(error)} ${outcome.message}`;
          return settle(finished, { ...outcome, message }, last);
        } catch (second) {
          const message = `${describeFailure(error)} Rolling back failed too, and the next start tries again: ${describeFailure(second)}`;
          for (const item of items) this.report(item, 'failed', message);
          return false;
        }
      },
    };
  };

  /** An entry with a step that is not settled stays pending, for recovery. */
  close(): void {
    if (!this.id || this.unsettled.size > 0) return;
    try {
      closeEntry(this.id);
    } catch {
      // Recovery closes it.
    }
  }

  private open(): string {
    if (this.id) return this.id;
    this.id = openEntry(this.heading);
    for (const result of this.results.values()) this.note({ result });
    return this.id;
  }

  /** Records what has happened already. If the disk is full, recovery finds it out again. */
  private note(line: Parameters<typeof append>[1]): boolean {
    try {
      if (this.id) append(this.id, line);
      return true;
    } catch {
      return false;
    }
  }
}
