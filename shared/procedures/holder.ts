import type { ProcedureGroup } from './define';

export const holderProcedures = {} satisfies ProcedureGroup;
