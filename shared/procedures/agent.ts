import type { ProcedureGroup } from './define';

export const agentProcedures = {} satisfies ProcedureGroup;
