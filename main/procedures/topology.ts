import type { topologyProcedures } from '../../shared/procedures/topology';
import type { Handlers } from './handler';

export const topologyHandlers: Handlers<typeof topologyProcedures> = {};
