import type { agentProcedures } from '../../shared/procedures/agent';
import type { Handlers } from './handler';

export const agentHandlers: Handlers<typeof agentProcedures> = {};
