import type { ProcedureGroup } from './define';

export const demoProcedures = {} satisfies ProcedureGroup;
