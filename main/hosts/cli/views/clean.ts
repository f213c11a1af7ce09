import type { OperationReport } from '../../../../shared/operations';
import { shellCommand } from '../../../../shared/text';
import { type Block, toned } from '../view';

export function view({ results }: OperationReport): Block[] {
  const ids = results.flatMap(({ archive_id: id }) => id ?? []);
  const offer = (purpose: string, command: string): Block =>
    toned('quiet', `${purpose}: ${shellCommand('agentwt', 'archive', command, ...ids)}`);
  return ids.length > 0
    ? [offer('To free what can be rebuilt', 'slim'), offer('To delete it all for good', 'purge')]
    : [];
}
