import type { ProcedureGroup } from './define';

export const topologyProcedures = {} satisfies ProcedureGroup;
