import type { FlowState } from './flow';
import type { OperationRequest } from './request';

/** What reverses exactly these runs, whatever has happened since. */
export function undoOf({ parts }: FlowState): OperationRequest | undefined {
  const inputs = parts.flatMap(({ input, report }) =>
    report?.undoable && report.journal_id ? [{ repo: input.repo, id: report.journal_id }] : [],
  );
  return inputs.length > 0 ? { name: 'undo', inputs, title: 'Undo', verb: 'Undo', oneClick: true } : undefined;
}
