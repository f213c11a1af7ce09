import type { OperationReport } from '../../shared/operations';
import type { ProcedureInput, ProcedureName } from '../../shared/procedures';
import { call } from './call';

export function plan<Name extends ProcedureName>(at: { path: string }, name: Name, input = {} as ProcedureInput<Name>) {
  return call(at, name, input) as Promise<OperationReport>;
}

/** What a user confirms who leaves the ticks as they are. */
export function selectedIn(report: OperationReport) {
  return report.plan.items.filter(({ selected }) => selected).map(({ fingerprint }) => fingerprint);
}

/** Plans an operation, then confirms the items that its plan selects. */
export async function operate<Name extends ProcedureName>(
  at: { path: string },
  name: Name,
  input = {} as ProcedureInput<Name>,
) {
  return plan(at, name, { ...input, confirm: selectedIn(await plan(at, name, input)) });
}

/** Like `operate`, but throws with the outcomes unless everything was done. */
export async function succeed<Name extends ProcedureName>(
  at: { path: string },
  name: Name,
  input = {} as ProcedureInput<Name>,
) {
  const report = await operate(at, name, input);
  if (report.ok && report.results.length > 0) return report;
  throw new Error(`${name} was ${report.state}: ${JSON.stringify(report.results, null, 2)}`);
}

export function refusalCodes(report: OperationReport) {
  return report.plan.items.flatMap(({ refusals }) => refusals.map(({ code }) => code));
}
