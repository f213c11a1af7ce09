import type { ProcedureGroup } from './define';

export const setProcedures = {} satisfies ProcedureGroup;
