import type { ProcedureGroup } from './define';

export const detailProcedures = {} satisfies ProcedureGroup;
