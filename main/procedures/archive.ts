import { resolve } from 'node:path';
import type { archiveProcedures } from '../../shared/procedures/archive';
import type { EntryChoice } from '../operations/entry-operation';
import type { OperationInput } from '../operations/pipeline';
import { type CallContext, folderOf, type Handlers, operate } from './handler';

/** The git dir that a call is about. None means every repository. */
async function scopeOf(input: { repo?: string; all?: boolean }, context: CallContext): Promise<string | undefined> {
  return input.all ? undefined : (await import('../git/common-dir')).findCommonDir(folderOf(input, context));
}

async function choiceOf(input: { repo?: string; ids: string[] }, context: CallContext): Promise<EntryChoice> {
  return { names: input.ids, commonDir: await scopeOf(input, context) };
}

/** Freeing space has to work on a full disk. */
async function makeRoom(input: OperationInput): Promise<void> {
  if (input.confirm) (await import('../archive/places')).releaseReserve();
}

export const archiveHandlers: Handlers<typeof archiveProcedures> = {
  async remove(input, context) {
    const { removeOperation } = await import('../operations/remove');
    return operate(removeOperation(folderOf(input, context), input.targets, input.delete_branch), input, context);
  },
  async clean(input, context) {
    const { cleanOperation } = await import('../operations/clean');
    const folder = input.all ? undefined : folderOf(input, context);
    const { withWholeSets } = await import('../operations/clean-sets');
    const clean = cleanOperation({ folder, targets: input.targets, ignoreHolders: input.ignore_holders });
    return operate(withWholeSets(clean, input.targets.length > 0), input, context);
  },
  async archive_list(input, context) {
    const { listArchive } = await import('../archive/catalogue');
    return listArchive(await scopeOf(input, context), input.sizes, context);
  },
  async archive_restore(input, context) {
    const { restoreOperation } = await import('../operations/restore');
    const wish = { path: input.path && resolve(context.cwd, input.path), branch: input.branch };
    return operate(restoreOperation(await choiceOf(input, context), wish), input, context);
  },
  async archive_slim(input, context) {
    const { slimOperation } = await import('../operations/slim');
    await makeRoom(input);
    return operate(slimOperation(await choiceOf(input, context)), input, context);
  },
  async archive_purge(input, context) {
    const { purgeOperation } = await import('../operations/purge');
    await makeRoom(input);
    return operate(purgeOperation(await choiceOf(input, context)), input, context);
  },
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
