import type { OperationReport } from '../../../../shared/operations';
import { shellCommand } from '../../../../shared/text';
import { type Block, toned } from '../view';

export function view({ results }: OperationReport): Block[] {
  const landed = results
    .filter(({ outcome }) => outcome === 'done')
    .map(({ id, label }) => (label.startsWith('-') ? id : label));
  return [
    landed.length > 0 && toned('quiet', `To clean up what landed: ${shellCommand('agentwt', 'clean', ...landed)}`),
  ];
}
