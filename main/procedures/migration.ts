import type { migrationProcedures } from '../../shared/procedures/migration';
import type { Handlers } from './handler';

export const migrationHandlers: Handlers<typeof migrationProcedures> = {};
