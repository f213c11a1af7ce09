import type { ProcedureOutput } from '../../../../shared/procedures';
import type { Block } from '../view';

export function view({ path, program }: ProcedureOutput<'open'>): Block[] {
  return [`Opened in ${program}: ${path}`];
}
