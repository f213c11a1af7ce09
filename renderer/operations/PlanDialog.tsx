import { CircleCheck, Undo2 } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { procedures } from '../../shared/procedures';
import { Button } from '../kit/Button';
import { Tick } from '../kit/controls';
import { closeDialog, Dialog } from '../kit/Dialog';
import { Prose } from '../kit/Prose';
import { groupBy } from '../kit/sets';
import { Empty, Loading, Note } from '../kit/states';
import { useStore } from '../kit/store';
import { titleOf } from '../kit/words';
import { type Flow, type FlowState, resultsOf, tickedItems } from './flow';
import { PlanPart } from './PlanPart';
import type { OperationRequest } from './request';
import { undoOf } from './undo';

interface PlanDialogProps {
  flow: Flow;
  request: OperationRequest;
  run(request: OperationRequest): Promise<void>;
}

function Switches({ flow, request }: Omit<PlanDialogProps, 'run'>): ReactNode {
  const { switches, stage } = flow.state;
  const shape: Record<string, { description?: string }> = procedures[request.name].input().shape;
  if (stage === 'finished' || Object.keys(switches).length === 0) return null;
  return (
    <div className="plan-switches">
      {Object.entries(switches).map(([input, on]) => (
        <Tick key={input} checked={on} disabled={stage === 'running'} onChange={(next) => void flow.flip(input, next)}>
          <strong>{titleOf(input)}</strong> <span className="muted">{shape[input]?.description}</span>
        </Tick>
      ))}
    </div>
  );
}

function Output({ text }: { text: string }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  useEffect(() => {
    box.current?.scrollTo(0, box.current.scrollHeight);
  }, [text]);
  return (
    <pre className="plan-output" ref={box} tabIndex={0} role="log" aria-label="Output">
      {text}
    </pre>
  );
}

function Standing({ state }: { state: FlowState }): ReactNode {
  const { stage, progress, cancelled } = state;
  const outcomes = groupBy(resultsOf(state), ({ outcome }) => outcome);
  const tally = [...outcomes].map(([outcome, results]) => `${results.length} ${outcome}`);
  return (
    <div className="plan-standing grow muted" role="status">
      {stage === 'running' && (
        <>
          <progress
            aria-label="Progress"
            value={progress?.total ? (progress.done ?? 0) : undefined}
            max={progress?.total}
          />
          <span className="clip">{cancelled ? 'Stopping after this step…' : progress?.message}</span>
        </>
      )}
      {stage === 'finished' && [...(cancelled ? ['Stopped'] : []), ...tally].join(' · ')}
    </div>
  );
}

function Buttons({ flow, request, run }: PlanDialogProps): ReactNode {
  const { state } = flow;
  const ticked = state.parts.flatMap((part) => tickedItems(state, part)).length;
  const main = useRef<HTMLButtonElement>(null);
  // A destroying step is never under the Enter key by itself.
  const takesFocus = state.stage === 'finished' || (state.stage === 'review' && ticked > 0 && !request.destroys);
  useEffect(() => {
    if (takesFocus && !document.activeElement?.matches('input')) main.current?.focus();
  }, [takesFocus]);

  if (state.stage === 'running') {
    return (
      <Button why={state.cancelled ? 'It is stopping.' : undefined} onClick={() => flow.cancel()}>
        Stop
      </Button>
    );
  }
  if (state.stage === 'finished') {
    const undo = undoOf(state);
    return (
      <>
        {undo && (
          <Button
            icon={Undo2}
            onClick={() => {
              closeDialog();
              void run(undo);
            }}
          >
            Undo
          </Button>
        )}
        <Button ref={main} look="primary" onClick={closeDialog}>
          Done
        </Button>
      </>
    );
  }
  const nothing = ticked === 0 ? 'Nothing is ticked that can be carried out.' : undefined;
  return (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button
        ref={main}
        look={request.destroys ? 'danger' : 'primary'}
        why={state.stage === 'planning' ? 'The plan is not ready.' : nothing}
        onClick={() => void flow.confirm()}
      >
        {request.verb}
        {ticked > 1 && ` ${ticked}`}
      </Button>
    </>
  );
}

export function PlanDialog({ flow, request, run }: PlanDialogProps): ReactNode {
  const state = useStore(flow.store);
  const { stage, parts, output } = state;
  const several = parts.length > 1;
  const shown = parts.filter(({ report, error }) => error ?? report?.plan.items.length);
  const notes = new Set(parts.flatMap(({ report }) => report?.plan.notes ?? []));
  const recovered = parts.flatMap(({ report }) => report?.recovered ?? []);
  // Only the plan knows which operation was the last.
  const title = (request.name === 'undo' && !several && parts[0]?.report?.plan.title) || request.title;
  const footer = (
    <>
      <Standing state={state} />
      <Buttons flow={flow} request={request} run={run} />
    </>
  );
  return (
    <Dialog title={title} pinned={stage === 'running'} footer={footer}>
      <div className="dialog-body stack" aria-busy={stage === 'planning'} tabIndex={0}>
        {stage === 'review' && parts.some(({ report }) => report?.state === 'changed') && (
          <div role="alert">
            <Note tone="warn">
              Something changed after the plan was made, so it was not carried out. This is the new plan.
            </Note>
          </div>
        )}
        {recovered.map((account) => (
          <Note key={account} tone="info">
            {account}
          </Note>
        ))}
        {request.Aside && <request.Aside state={state} />}
        {shown.map((part) => (
          <PlanPart key={parts.indexOf(part)} flow={flow} part={part} named={several} />
        ))}
        {shown.length === 0 && stage === 'planning' && (
          <Loading>{state.progress?.message ?? 'Making the plan…'}</Loading>
        )}
        {shown.length === 0 && stage !== 'planning' && <Empty icon={CircleCheck} title="Nothing to do" />}
        {stage !== 'finished' &&
          [...notes].map((note) => (
            <small key={note}>
              <Prose>{note}</Prose>
            </small>
          ))}
        {output && <Output text={output} />}
      </div>
      <Switches flow={flow} request={request} />
    </Dialog>
  );
}
