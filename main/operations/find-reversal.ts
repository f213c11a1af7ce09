import { AgentwtError } from '../../shared/errors';
import type { Reversal } from './operation';

const reversals = import.meta.glob<Reversal<unknown>>('./reversals/*.ts', { import: 'reversal' });

export async function findReversal(kind: string): Promise<Reversal<unknown>> {
  const load = reversals[`./reversals/${kind}.ts`];
  if (load) return load();
  throw new AgentwtError('journal_too_new', `This version does not know the step "${kind}".`, 'Update Agentwt.');
}
