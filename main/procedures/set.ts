import type { setProcedures } from '../../shared/procedures/set';
import { folderOf, type Handlers, operate } from './handler';

export const setHandlers: Handlers<typeof setProcedures> = {
  async create(input, context) {
    const { createOperation } = await import('../operations/create');
    return operate(createOperation(folderOf(input, context), input), input, context);
  },
  async set_create(input, context) {
    const { createSetOperation } = await import('../operations/set-create');
    return operate(createSetOperation(folderOf(input, context), input), input, context);
  },
  async set_add(input, context) {
    const { addToSetOperation } = await import('../operations/set-add');
    return operate(addToSetOperation(folderOf(input, context), input), input, context);
  },
  async set_remove(input, context) {
    const { removeSetOperation } = await import('../operations/set-remove');
    return operate(removeSetOperation(folderOf(input, context), input.name, input.delete_branch), input, context);
  },
  async set_list(input, context) {
    return (await import('../sets/reports')).listSets(folderOf(input, context));
  },
  async set_status(input, context) {
    return (await import('../sets/reports')).readSetStatus(folderOf(input, context), input.name, context);
  },
  async set_diff(input, context) {
    return (await import('../sets/reports')).readSetDiff(folderOf(input, context), input.name, context);
  },
  async prune(input, context) {
    const { pruneOperation } = await import('../operations/prune');
    const wish = { strict: input.strict, deleteBranches: input.delete_branch };
    return operate(pruneOperation(folderOf(input, context), wish), input, context);
  },
};
