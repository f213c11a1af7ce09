import type { ProcedureGroup } from './define';

export const migrationProcedures = {} satisfies ProcedureGroup;
