import { resolve } from 'node:path';
import type * as z from 'zod';
import type { OperationReport, Plan } from '../../shared/operations';
import type { ProcedureGroup } from '../../shared/procedures/define';
import type { WorkEvent } from '../../shared/transport';
import type { DraftItem, Operation } from '../operations/operation';
import type { OperationInput } from '../operations/pipeline';

export interface CallContext {
  /** Where the call was made. Relative paths in the input start here. */
  cwd: string;
  signal?: AbortSignal;
  emit?: (event: WorkEvent) => void;
  /** Takes the plan of a confirmed operation, before anything is done. */
  showPlan?: (plan: Plan) => Promise<void>;
}

/** A handler imports its feature when it is called, so that a command loads only its own code. */
export type Handlers<Group extends ProcedureGroup> = {
  [Name in keyof Group]: (
    input: z.output<ReturnType<Group[Name]['input']>>,
    context: CallContext,
  ) => Promise<z.output<Awaited<ReturnType<Group[Name]['output']>>>>;
};

/** The folder that a call is about. */
export function folderOf(input: { repo?: string }, context: CallContext): string {
  return resolve(context.cwd, input.repo ?? '.');
}

export async function operate<Item extends DraftItem>(
  operation: Operation<Item>,
  input: OperationInput,
  context: CallContext,
): Promise<OperationReport> {
  return (await import('../operations/pipeline')).runOperation(operation, input, context);
}
