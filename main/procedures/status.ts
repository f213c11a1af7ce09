import type { statusProcedures } from '../../shared/procedures/status';
import { folderOf, type Handlers } from './handler';

export const statusHandlers: Handlers<typeof statusProcedures> = {
  async status(input, context) {
    const { readStatus } = await import('../status/read-status');
    return (await readStatus(folderOf(input, context), { ...input, ...context })).document;
  },
  async conflict(input, context) {
    const { readConflict } = await import('../order/read-conflict');
    const names = input.other === undefined ? [input.target] : [input.target, input.other];
    return readConflict(folderOf(input, context), names, context);
  },
};
