import type { landingProcedures } from '../../shared/procedures/landing';
import { folderOf, type Handlers } from './handler';

const pipeline = () => import('../operations/pipeline');

export const landingHandlers: Handlers<typeof landingProcedures> = {
  async merge(input, context) {
    const { mergeOperation } = await import('../operations/merge');
    return (await pipeline()).runOperation(
      mergeOperation(folderOf(input, context), input.target, input.into),
      input,
      context,
    );
  },
  async cherry_pick(input, context) {
    const { cherryPickOperation } = await import('../operations/cherry-pick');
    const operation = cherryPickOperation(folderOf(input, context), input.target, input.commits, input.into);
    return (await pipeline()).runOperation(operation, input, context);
  },
  async sync(input, context) {
    const { syncOperation } = await import('../operations/sync');
    return (await pipeline()).runOperation(syncOperation(folderOf(input, context), input.target), input, context);
  },
  async land(input, context) {
    const { landOperation } = await import('../operations/land');
    const operation = landOperation(folderOf(input, context), input.targets, input.branches);
    return (await pipeline()).runOperation(operation, input, context);
  },
};
