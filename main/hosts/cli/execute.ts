import { toErrorBody } from '../../../shared/errors';
import { procedures } from '../../../shared/procedures';
import type { Procedure } from '../../../shared/procedures/define';
import { type Invocation, invoke } from './invocation';
import { print, printJson } from './print';
import { recoverAtStart } from './recovery';
import { paragraph, toned, type View } from './view';

const WRONG_CALL = 2;
const views = import.meta.glob<View>('./views/*.ts');

/** Prints a failure, and returns its exit code. */
export async function reportFailure(failure: unknown, json: boolean, exitCode = 1): Promise<number> {
  const error = toErrorBody(failure);
  const [first, ...rest] = paragraph(error.message);
  if (json) printJson({ error });
  else await print('stderr', [[toned('bad', 'Error: '), first], ...rest, ...paragraph(error.remedy)]);
  return error.code === 'invalid_input' ? WRONG_CALL : exitCode;
}

/** Runs one procedure, prints its answer and returns the exit code. */
export async function execute(invocation: Invocation): Promise<number> {
  const own = await views[`./views/${invocation.name}.ts`]?.();
  const { effect } = procedures[invocation.name] as Procedure;
  try {
    if (effect === 'operation') return await (await import('./operation')).runOperation(invocation, own);
    await recoverAtStart();
    const output = await invoke(invocation);
    if (invocation.json) printJson(output);
    else await print('stdout', own?.view(output) ?? paragraph((await import('yaml')).stringify(output)));
    return own?.exitCode?.(output) ?? 0;
  } catch (error) {
    return reportFailure(error, invocation.json, own?.failureExitCode);
  }
}
