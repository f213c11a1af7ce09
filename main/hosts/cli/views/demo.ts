import type { ProcedureOutput } from '../../../../shared/procedures';
import { shellCommand } from '../../../../shared/text';
import { type Block, toned } from '../view';

export function view({ path }: ProcedureOutput<'demo'>): Block[] {
  const tryIt = (command: string): Block => toned('accent', `  ${shellCommand('agentwt', '-C', path, command)}`);
  return [`The demo repository is in ${path}`, '', 'Try:', tryIt('status'), tryIt('serve')];
}
