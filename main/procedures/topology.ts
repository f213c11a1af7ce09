import type { topologyProcedures } from '../../shared/procedures/topology';
import { folderOf, type Handlers } from './handler';

export const topologyHandlers: Handlers<typeof topologyProcedures> = {
  async topology(input, context) {
    const { readTopology } = await import('../topology/read-topology');
    return readTopology(folderOf(input, context), input.prefix, context.signal);
  },
  async inspect(input, context) {
    const { inspectBranch } = await import('../topology/inspect');
    return inspectBranch(folderOf(input, context), input.branch, context.signal);
  },
  async where(input, context) {
    const { readWhere } = await import('../topology/where');
    return readWhere(folderOf(input, context), input.path, context.signal);
  },
};
