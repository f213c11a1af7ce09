import type { OperationReport } from '../../shared/operations';
import type { archiveProcedures } from '../../shared/procedures/archive';
import type { DraftItem, Operation } from '../operations/operation';
import type { OperationInput } from '../operations/pipeline';
import { type CallContext, folderOf, type Handlers } from './handler';

async function operate<Item extends DraftItem>(
  operation: Operation<Item>,
  input: OperationInput,
  context: CallContext,
): Promise<OperationReport> {
  return (await import('../operations/pipeline')).runOperation(operation, input, context);
}

/** The git dir that a call is about. None means every repository. */
async function scopeOf(input: { repo?: string; all?: boolean }, context: CallContext): Promise<string | undefined> {
  return input.all ? undefined : (await import('../git/common-dir')).findCommonDir(folderOf(input, context));
}

export const archiveHandlers: Handlers<typeof archiveProcedures> = {
  async unlock(input, context) {
    const { unlockOperation } = await import('../operations/unlock');
    return operate(unlockOperation(folderOf(input, context), input.target), input, context);
  },
  async undo(input, context) {
    const { undoOperation } = await import('../operations/undo');
    return operate(undoOperation(input.id, input.id ? undefined : await scopeOf(input, context)), input, context);
  },
  async log(input, context) {
    const { readLog } = await import('../operations/history');
    return readLog(await scopeOf(input, context), input.limit);
  },
};
