import type { agentProcedures } from '../../shared/procedures/agent';
import { folderOf, type Handlers } from './handler';

export const agentHandlers: Handlers<typeof agentProcedures> = {
  async check(input, context) {
    return (await import('../agents/check')).checkFiles(folderOf(input, context), input.files, context.signal);
  },
  async needs_you(input, context) {
    return (await import('../agents/needs-you')).readNeedsYou({ ...input, ...context });
  },
  async own_status(input, context) {
    return (await import('../agents/own-status')).readOwnStatus(folderOf(input, context), context.signal);
  },
  async train(input, context) {
    return (await import('../agents/own-status')).readTrain(folderOf(input, context), context.signal);
  },
};
