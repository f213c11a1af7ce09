import { count } from '../../shared/text';
import { readAgain } from '../host/calls';
import { openDialog } from '../kit/Dialog';
import { toast } from '../kit/toasts';
import { Flow, type FlowState, isSafeInOneClick, resultsOf } from './flow';
import type { OperationName, OperationRequest } from './request';
import { undoOf } from './undo';

const SHOW_WORK_AFTER_MS = 200;

/** One-click requests under way, so that a double click starts one. */
const underWay = new Set<string>();

function announce(state: FlowState, title: string): void {
  const results = resultsOf(state);
  const undo = undoOf(state);
  toast({
    kind: 'done',
    message: results.length === 1 ? results[0]!.label : `${title}: ${count(results.length, 'item')} done`,
    detail: results.length === 1 ? results[0]!.message : undefined,
    action: undo && { label: 'Undo', run: () => void runOperation(undo) },
  });
}

/** Returns whether all went well, so that there is nothing left to show. */
async function tryInOneClick(flow: Flow, title: string): Promise<boolean> {
  let hideWork: (() => void) | undefined;
  const timer = setTimeout(() => {
    hideWork = toast({ kind: 'working', message: `${title}…`, action: { label: 'Cancel', run: () => flow.cancel() } });
  }, SHOW_WORK_AFTER_MS);
  await flow.plan();
  if (isSafeInOneClick(flow.state)) await flow.confirm();
  clearTimeout(timer);
  hideWork?.();

  const { stage, parts, cancelled } = flow.state;
  if (stage === 'planning' && cancelled) return true;
  const allDone = stage === 'finished' && parts.every(({ report }) => report?.state === 'applied' && report.ok);
  if (allDone) announce(flow.state, title);
  return allDone;
}

/** The one way in which the window changes a repository. */
export async function runOperation<Name extends OperationName>(typed: OperationRequest<Name>): Promise<void> {
  // It brings the procedure table and zod, which the first paint can do without.
  const { PlanDialog } = await import('./PlanDialog');
  const request = typed as unknown as OperationRequest;
  const flow = new Flow(request.name, request.inputs, request.switches);
  flow.store.subscribe(() => flow.state.stage === 'finished' && void readAgain('archive_list'));
  const showPlan = () => openDialog(<PlanDialog flow={flow} request={request} run={runOperation} />);
  if (!request.oneClick) {
    showPlan();
    return flow.plan();
  }
  const key = JSON.stringify([request.name, request.inputs]);
  if (underWay.has(key)) return;
  underWay.add(key);
  if (!(await tryInOneClick(flow, request.title).finally(() => underWay.delete(key)))) showPlan();
}
