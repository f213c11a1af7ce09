import type * as z from 'zod';
import { agentProcedures } from './agent';
import { archiveProcedures } from './archive';
import { demoProcedures } from './demo';
import { detailProcedures } from './detail';
import { fleetProcedures } from './fleet';
import { holderProcedures } from './holder';
import { landingProcedures } from './landing';
import { migrationProcedures } from './migration';
import { setProcedures } from './set';
import { statusProcedures } from './status';
import { topologyProcedures } from './topology';

/** Every capability, declared once. IPC, the command line, HTTP and MCP are adapters over this table. */
export const procedures = {
  ...statusProcedures,
  ...topologyProcedures,
  ...holderProcedures,
  ...agentProcedures,
  ...detailProcedures,
  ...archiveProcedures,
  ...migrationProcedures,
  ...landingProcedures,
  ...setProcedures,
  ...fleetProcedures,
  ...demoProcedures,
};

export type Procedures = typeof procedures;
export type ProcedureName = keyof Procedures;
export type ProcedureInput<Name extends ProcedureName> = z.input<ReturnType<Procedures[Name]['input']>>;
export type ProcedureOutput<Name extends ProcedureName> = z.output<Awaited<ReturnType<Procedures[Name]['output']>>>;

export function isProcedureName(name: string): name is ProcedureName {
  return Object.hasOwn(procedures, name);
}
