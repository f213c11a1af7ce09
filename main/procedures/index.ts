import * as z from 'zod';
import { AgentwtError } from '../../shared/errors';
import { type ProcedureName, type ProcedureOutput, type Procedures, procedures } from '../../shared/procedures';
import { agentHandlers } from './agent';
import { archiveHandlers } from './archive';
import { demoHandlers } from './demo';
import { detailHandlers } from './detail';
import { fleetHandlers } from './fleet';
import { holderHandlers } from './holder';
import { landingHandlers } from './landing';
import { migrationHandlers } from './migration';
import { setHandlers } from './set';
import { statusHandlers } from './status';
import { topologyHandlers } from './topology';
import type { CallContext, Handlers } from './handler';

const handlers: Handlers<Procedures> = {
  ...statusHandlers,
  ...topologyHandlers,
  ...holderHandlers,
  ...agentHandlers,
  ...detailHandlers,
  ...archiveHandlers,
  ...migrationHandlers,
  ...landingHandlers,
  ...setHandlers,
  ...fleetHandlers,
  ...demoHandlers,
};

/** The one way into the engine: validates the input, then runs the procedure. */
export async function callProcedure<Name extends ProcedureName>(
  name: Name,
  input: unknown,
  context: CallContext,
): Promise<ProcedureOutput<Name>> {
  const parsed = procedures[name].input().safeParse(input, { jitless: true });
  if (!parsed.success) {
    throw new AgentwtError('invalid_input', z.prettifyError(parsed.error), 'Correct the input and call again.');
  }
  const handler = handlers[name] as (input: unknown, context: CallContext) => Promise<ProcedureOutput<Name>>;
  return handler(parsed.data, context);
}
