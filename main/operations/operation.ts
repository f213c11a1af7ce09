import type { ItemResult, PlanSection, Refusal } from '../../shared/operations';
import type { WorkEvent } from '../../shared/transport';
import type { CallContext } from '../procedures/handler';

/** One line of a plan. An operation extends it with whatever it needs in order to apply the item. */
export interface DraftItem {
  id: string;
  label: string;
  summary: string;
  group?: string;
  /** Default: true. */
  selected?: boolean;
  sections?: PlanSection[];
  /** All that hold. The pipeline turns those whose `passed_by` input is set into a section that is at stake. */
  refusals?: Refusal[];
  /** What the user agrees to, as JSON. When it or a refusal's code changes, the confirmation is void. */
  facts: unknown;
  /** Only in the plan of an undo: the steps that this item reverses. */
  undoes?: DoneStep<unknown>[];
}

export interface Proposal<Item extends DraftItem = DraftItem> {
  title: string;
  items: Item[];
  notes?: string[];
  /**
   * Takes the confirmed items that nothing refuses, in plan order, under the locks. Every change goes through a
   * step of `run`. An item that is left without an outcome is skipped, or has failed if this throws.
   */
  apply(items: Item[], run: Run): Promise<void>;
  /** Slow work that needs no lock, such as a set-up command. It may amend outcomes with `run.report`. */
  afterwards?(results: ItemResult[], run: Pick<Run, 'report' | 'emit' | 'signal'>): Promise<void>;
}

export interface Operation<Item extends DraftItem = DraftItem> {
  /** Also the default kind of its steps. */
  name: string;
  /** The git common dirs to lock. Any other absolute path, such as a set's folder, works as a lock's name too. */
  locks(): Promise<string[]>;
  /** Changes nothing. Its context's signal stops only the planning, so that a cancel never cuts a step in half. */
  plan(context: CallContext): Promise<Proposal<Item>>;
  /** The journal entry that it reverses, known once `locks` has run. */
  undoes?(): string | undefined;
}

/** What to tell the user about a step. */
export type Outcome = Pick<ItemResult, 'message' | 'archive_id' | 'path'>;

/** A change whose intent is in the journal. Until it is settled, a crash hands that intent to its `Reversal`. */
export interface Step<Intent> {
  /** Replaces the intent: to note progress, or what an undo will need. */
  update(intent: Intent): Promise<void>;
  done(outcome: Outcome): void;
  /** Finishes or rolls back through the step's `Reversal`. Resolves to true if it was finished. */
  fail(error: unknown): Promise<boolean>;
}

export interface Run {
  /** The caller's cancel. `step` honours it before it begins. */
  signal?: AbortSignal;
  emit(event: WorkEvent): void;
  /**
   * Journals `intent` (plain JSON), then acts, and gives `items` their outcome. Resolves to true when it is done;
   * if `act` throws, see `Step.fail`. `kind` names the file in `reversals/`, by default after the operation.
   */
  step<Intent>(
    items: DraftItem | DraftItem[],
    intent: Intent,
    act: (step: Pick<Step<Intent>, 'update'>) => Promise<Outcome>,
    kind?: string,
  ): Promise<boolean>;
  /** The first half of `step`, for work that is batched across steps. */
  begin<Intent>(items: DraftItem | DraftItem[], intent: Intent, kind?: string): Promise<Step<Intent>>;
  /** Gives an item an outcome without a step. The last outcome of an item counts. */
  report(item: Pick<DraftItem, 'id' | 'label'>, outcome: ItemResult['outcome'], details: string | Outcome): void;
}

export interface DoneStep<Intent> {
  number: number;
  items: { id: string; label: string }[];
  /** As last updated. */
  intent: Intent;
}

export interface Recovered<Intent> extends Outcome {
  finished: boolean;
  /** The intent as an undo should see it, if finishing changed it. */
  intent?: Intent;
}

export type UndoItem = DraftItem & Required<Pick<DraftItem, 'undoes'>>;

/** What `reversals/KIND.ts` exports as `reversal`. */
export interface Reversal<Intent, Item extends UndoItem = UndoItem> {
  /**
   * Looks at the disk, then finishes or rolls back. It runs under the locks, after a crash or after `error` was
   * thrown, and may itself be interrupted and run again. If it throws, the next start tries again.
   */
  recover(intent: Intent, cause: { error?: unknown }): Promise<Recovered<Intent>>;
  /**
   * Plans the reverse of steps, given newest first, with a refusal for what can no longer be reversed. Its own
   * steps are by default of the same kind. A string instead says why this kind can never be undone.
   */
  undo: string | ((steps: DoneStep<Intent>[], context: CallContext) => Promise<Omit<Proposal<Item>, 'title'>>);
}
