import { callProcedure } from '../../main/procedures';
import { type ProcedureInput, type ProcedureName, type ProcedureOutput, procedures } from '../../shared/procedures';
import type { StatusDocument } from '../../shared/status';

/** Calls a procedure as a host does, and checks its answer against the declared schema. */
export async function call<Name extends ProcedureName>(
  at: { path: string },
  name: Name,
  input = {} as ProcedureInput<Name>,
): Promise<ProcedureOutput<Name>> {
  const output = JSON.parse(JSON.stringify(await callProcedure(name, input, { cwd: at.path })));
  (await procedures[name].output()).parse(output);
  return output;
}

export function rowOf(document: StatusDocument, labelOrId: string) {
  const row = document.rows.find(({ label, id }) => label === labelOrId || id === labelOrId);
  if (!row) throw new Error(`No row ${labelOrId} among ${document.rows.map(({ label }) => label).join(', ')}`);
  return row;
}
