import type { ErrorBody } from '../../../shared/errors';
import type { OperationReport, Plan } from '../../../shared/operations';
import { type Invocation, invoke } from './invocation';
import { isRunnable, planView, resultsView } from './plan-view';
import { print, printJson } from './print';
import type { View } from './view';

const NOT_CONFIRMED: ErrorBody = {
  code: 'not_confirmed',
  message: 'Nothing was changed.',
  remedy: 'Pass --yes to go ahead without the question, or --dry-run to see only the plan.',
};
async function agrees(): Promise<boolean> {
  const { createInterface } = await import('node:readline');
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    prompt.on('close', () => resolve(false));
    prompt.question('Go ahead? [y/N] ', (answer) => {
      resolve(/^y(es)?$/i.test(answer.trim()));
      prompt.close();
    });
  });
}

/** Why a report is not a success, in the form of every other failure. */
function failureOf({ ok, plan, results }: OperationReport): ErrorBody | undefined {
  if (ok) return undefined;
  const failed = results.find(({ outcome }) => outcome === 'failed');
  if (failed) return { code: 'failed', message: failed.message, remedy: 'See `results` for each item.' };
  const refused = plan.items.filter(({ refusals }) => refusals.length > 0);
  const refusal = (refused.find(({ selected }) => selected) ?? refused[0])?.refusals[0];
  if (refusal) return { code: refusal.code, message: refusal.message, remedy: refusal.remedy };
  const message = results.find(({ outcome }) => outcome !== 'done')?.message ?? 'Not everything could be done.';
  return { code: 'refused', message, remedy: 'See `plan` and `results` for each item.' };
}

/** Plans, shows the plan, asks, and carries out exactly what was shown. Returns the exit code. */
export async function runOperation(invocation: Invocation, own?: View): Promise<number> {
  const { json, yes, dryRun } = invocation;
  const willAsk = Boolean(process.stdin.isTTY && process.stderr.isTTY) && !yes && !dryRun;
  const finish = async (report: OperationReport, stop?: ErrorBody): Promise<number> => {
    const error = stop ?? failureOf(report);
    if (json) printJson({ ...report, ...(error && { error }) });
    else if (stop) await print('stderr', [`${stop.message} ${stop.remedy}`]);
    else if (report.state === 'applied') await print('stdout', [...resultsView(report), ...(own?.view(report) ?? [])]);
    else if (report.ok && !report.plan.items.some(isRunnable)) await print('stdout', ['Nothing to do.']);
    return error ? 1 : (own?.exitCode?.(report) ?? 0);
  };
  const show = async (plan: Plan): Promise<void> => {
    if (!json) await print('stdout', planView(plan));
    // Whoever is asked must see the plan, wherever stdout goes.
    if (willAsk && (json || !process.stdout.isTTY)) await print('stderr', planView(plan));
  };
  const confirming = (confirm: string[]): Invocation => ({ ...invocation, input: { ...invocation.input, confirm } });

  if (yes && !dryRun) {
    // Nobody waits between the plan and the act, so one plan, made under the locks, serves both.
    const report = (await invoke(confirming(['*']), show)) as OperationReport;
    return finish(report.plan.items.some(isRunnable) ? report : { ...report, state: 'planned', results: [] });
  }

  let report = (await invoke(invocation)) as OperationReport;
  for (;;) {
    await show(report.plan);
    const confirm = report.plan.items.filter(isRunnable).map(({ fingerprint }) => fingerprint);
    if (dryRun || confirm.length === 0) return finish(report);
    if (!willAsk || !(await agrees())) return finish(report, NOT_CONFIRMED);

    const next = (await invoke(confirming(confirm))) as OperationReport;
    // What the plan refused was asked for too.
    if (next.state === 'applied') return finish({ ...next, ok: next.ok && report.ok });
    await print('stderr', ['Things changed after the plan was made, so nothing was done.']);
    report = next;
  }
}
