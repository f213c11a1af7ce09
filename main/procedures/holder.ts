import type { holderProcedures } from '../../shared/procedures/holder';
import { folderOf, type Handlers } from './handler';

export const holderHandlers: Handlers<typeof holderProcedures> = {
  async uncommitted(input, context) {
    const { readUncommitted } = await import('../holders/read-uncommitted');
    return readUncommitted(folderOf(input, context), input.older_than, context.signal);
  },
};
