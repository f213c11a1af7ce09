import { type ErrorBody, toErrorBody } from '../../shared/errors';
import type { ItemResult, OperationReport, PlanItem } from '../../shared/operations';
import type { ProcedureName } from '../../shared/procedures';
import type { WorkEvent } from '../../shared/transport';
import { call, type CallOptions } from '../host/calls';
import { createStore, type Store } from '../kit/store';

const OUTPUT_KEPT = 100_000;

type Input = { repo?: string } & Record<string, unknown>;
export type StepState = Extract<WorkEvent, { type: 'step' }>['state'];

/** One call of the operation. A clean-up of several repositories has one for each. */
export interface Part {
  input: Input;
  report?: OperationReport;
  error?: ErrorBody;
}

export interface FlowState {
  stage: 'planning' | 'review' | 'running' | 'finished';
  parts: Part[];
  /** The boolean inputs on offer, each with its value. Those that pass a refusal join as they turn up. */
  switches: Record<string, boolean>;
  /** The ticks that the user set, by `itemKey`. */
  choices: Record<string, boolean>;
  steps: Record<string, StepState>;
  progress?: Extract<WorkEvent, { type: 'progress' }>;
  output: string;
  cancelled: boolean;
}

export function itemKey({ input }: Part, id: string): string {
  return `${input.repo}\0${id}`;
}

export function isApplied({ report }: Part): boolean {
  return report?.state === 'applied';
}

export function isTicked({ choices }: FlowState, part: Part, item: PlanItem): boolean {
  return item.refusals.length === 0 && (choices[itemKey(part, item.id)] ?? item.selected);
}

/** The items that confirming would carry out. */
export function tickedItems(state: FlowState, part: Part): PlanItem[] {
  if (!part.report || isApplied(part)) return [];
  return part.report.plan.items.filter((item) => isTicked(state, part, item));
}

export function resultsOf({ parts }: FlowState): ItemResult[] {
  return parts.flatMap(({ report }) => report?.results ?? []);
}

/** Nothing is refused, left out or at stake, and there is no recovery to tell of. */
export function isSafeInOneClick(state: FlowState): boolean {
  return state.parts.every((part) => {
    const items = part.report?.plan.items ?? [];
    const isSafe = (item: PlanItem) => isTicked(state, part, item) && !item.sections.some(({ at_stake }) => at_stake);
    return items.length > 0 && items.every(isSafe) && !part.report?.recovered?.length;
  });
}

/** Takes any procedure whose effect is `operation` from its plan to its results. */
export class Flow {
  readonly store: Store<FlowState>;
  private work = new AbortController();

  constructor(
    private readonly name: ProcedureName,
    inputs: Input[],
    switches: Record<string, boolean> = {},
  ) {
    const parts = inputs.map((input) => ({ input }));
    this.store = createStore<FlowState>({
      stage: 'planning',
      parts,
      switches,
      choices: {},
      steps: {},
      output: '',
      cancelled: false,
    });
  }

  get state(): FlowState {
    return this.store.get();
  }

  async plan(): Promise<void> {
    const signal = this.begin('planning');
    const onWork = (event: WorkEvent) => event.type === 'progress' && this.update({ progress: event });
    const parts = await Promise.all(
      this.state.parts.map((part) => (isApplied(part) ? part : this.ask(part, {}, { signal, onWork }))),
    );
    if (!signal.aborted) this.settle('review', parts);
  }

  tick(keys: string[], ticked: boolean): void {
    this.update({ choices: { ...this.state.choices, ...Object.fromEntries(keys.map((key) => [key, ticked])) } });
  }

  /** Plans again, as a switch changes what there is to agree to. */
  flip(input: string, on: boolean): Promise<void> {
    this.update({ switches: { ...this.state.switches, [input]: on } });
    return this.plan();
  }

  async confirm(): Promise<void> {
    if (this.state.stage !== 'review') return;
    const signal = this.begin('running');
    let changed = false;
    for (const part of this.state.parts) {
      const confirm = tickedItems(this.state, part).map(({ fingerprint }) => fingerprint);
      if (confirm.length === 0 || signal.aborted) continue;
      const answered = await this.ask(part, { confirm }, { signal, onWork: (event) => this.follow(part, event) });
      changed ||= answered.report?.state === 'changed';
      this.update({ parts: this.state.parts.map((other) => (other === part ? answered : other)) });
    }
    this.settle(changed ? 'review' : 'finished', this.state.parts);
  }

  cancel(): void {
    this.work.abort();
    this.update({ cancelled: true });
  }

  private begin(stage: FlowState['stage']): AbortSignal {
    this.work.abort();
    this.work = new AbortController();
    this.update({ stage, progress: undefined, cancelled: false });
    return this.work.signal;
  }

  private settle(stage: FlowState['stage'], parts: Part[]): void {
    const refusals = parts.flatMap(({ report }) => report?.plan.items ?? []).flatMap((item) => item.refusals);
    const offered = refusals.flatMap(({ passed_by }) => (passed_by ? [[passed_by, false]] : []));
    this.update({
      stage,
      parts,
      progress: undefined,
      switches: { ...Object.fromEntries(offered), ...this.state.switches },
    });
  }

  private async ask({ input }: Part, more: Input, options: CallOptions): Promise<Part> {
    try {
      const whole = { ...input, ...this.state.switches, ...more };
      return { input, report: (await call(this.name, whole as never, options)) as unknown as OperationReport };
    } catch (error) {
      return { input, error: toErrorBody(error) };
    }
  }

  private follow(part: Part, event: WorkEvent): void {
    const { steps, output } = this.state;
    if (event.type === 'progress') this.update({ progress: event });
    if (event.type === 'step') this.update({ steps: { ...steps, [itemKey(part, event.item)]: event.state } });
    if (event.type === 'output') this.update({ output: (output + event.text).slice(-OUTPUT_KEPT) });
  }

  private update(change: Partial<FlowState>): void {
    this.store.set({ ...this.state, ...change });
  }
}
