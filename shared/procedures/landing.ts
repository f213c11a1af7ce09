import type { ProcedureGroup } from './define';

export const landingProcedures = {} satisfies ProcedureGroup;
