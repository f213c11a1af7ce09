import type { ProcedureGroup } from './define';

export const archiveProcedures = {} satisfies ProcedureGroup;
