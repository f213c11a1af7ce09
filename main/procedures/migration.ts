import type { migrationProcedures } from '../../shared/procedures/migration';
import { folderOf, type Handlers, operate } from './handler';

export const migrationHandlers: Handlers<typeof migrationProcedures> = {
  async migrate(input, context) {
    return (await import('../operations/migrate')).migrate({ ...input, folder: folderOf(input, context) }, context);
  },
  async migration_plan(input, context) {
    const [{ planMigration }, { documentOf }] = await Promise.all([
      import('../migration/plan'),
      import('../migration/document'),
    ]);
    const request = {
      folder: folderOf(input, context),
      targets: [],
      ephemeral: input.ephemeral,
      ignore_holders: false,
    };
    return documentOf(await planMigration(request, context.signal));
  },
  async repair(input, context) {
    const { repairOperation } = await import('../operations/repair');
    return operate(repairOperation(folderOf(input, context), input.path), input, context);
  },
};
