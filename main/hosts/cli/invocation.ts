import { AgentwtError } from '../../../shared/errors';
import type { ProcedureName } from '../../../shared/procedures';
import { callProcedure } from '../../procedures';
import type { CallContext } from '../../procedures/handler';
import { withProgress } from './progress';

export interface Invocation {
  name: ProcedureName;
  input: Record<string, unknown>;
  cwd: string;
  json: boolean;
  yes?: boolean;
  dryRun?: boolean;
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Calls the procedure. The first Ctrl-C lets it stop at a safe point, and the second ends the process. */
export async function invoke({ name, input, cwd }: Invocation, show?: CallContext['showPlan']): Promise<unknown> {
  const stopping = new AbortController();
  const stop = (): void =>
    stopping.abort(new AgentwtError('cancelled', 'Stopped.', 'Run it again when you are ready.'));
  for (const signal of STOP_SIGNALS) process.once(signal, stop);
  try {
    return await withProgress((emit, clearLine) => {
      const showPlan: CallContext['showPlan'] = async (plan) => {
        clearLine();
        await show?.(plan);
      };
      return callProcedure(name, input, { cwd, emit, showPlan, signal: stopping.signal });
    });
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}
