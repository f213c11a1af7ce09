import type { landingProcedures } from '../../shared/procedures/landing';
import { folderOf, type Handlers, operate } from './handler';

export const landingHandlers: Handlers<typeof landingProcedures> = {
  async merge(input, context) {
    const { mergeOperation } = await import('../operations/merge');
    return operate(mergeOperation(folderOf(input, context), input.target, input.into), input, context);
  },
  async cherry_pick(input, context) {
    const { cherryPickOperation } = await import('../operations/cherry-pick');
    const operation = cherryPickOperation(folderOf(input, context), input.target, input.commits, input.into);
    return operate(operation, input, context);
  },
  async sync(input, context) {
    const { syncOperation } = await import('../operations/sync');
    return operate(syncOperation(folderOf(input, context), input.target), input, context);
  },
  async land(input, context) {
    const { landOperation } = await import('../operations/land');
    const operation = landOperation(folderOf(input, context), input.targets, input.branches);
    return operate(operation, input, context);
  },
};
