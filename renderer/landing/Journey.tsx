import { BrushCleaning, Check, LoaderCircle, type LucideIcon, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { PlanItem } from '../../shared/operations';
import { count } from '../../shared/text';
import { cleanUp } from '../archive/clean-up';
import { Button } from '../kit/Button';
import { Mark } from '../kit/Mark';
import { type FlowState, isTicked, itemKey, type StepState } from '../operations/flow';

const LOOKS: Record<StepState | 'waiting', { icon?: LucideIcon; word: string }> = {
  waiting: { word: 'waiting' },
  started: { icon: LoaderCircle, word: 'landing' },
  done: { icon: Check, word: 'landed' },
  skipped: { icon: X, word: 'skipped' },
  refused: { icon: X, word: 'refused' },
  failed: { icon: X, word: 'failed' },
};

function Halt({ item, position, step }: { item: PlanItem; position: number; step: keyof typeof LOOKS }): ReactNode {
  const { icon: Icon, word } = LOOKS[step];
  const element = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (step === 'started') element.current?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }, [step]);
  return (
    <li ref={element} className={`halt ${step}`} aria-current={step === 'started' ? 'step' : undefined}>
      <span className="halt-node">{Icon ? <Icon /> : position}</span>
      <strong className="clip" title={item.label}>
        {item.label.split('/').at(-1)}
      </strong>
      <small>{word}</small>
    </li>
  );
}

/** The ticked steps as a line that fills as they land, and then the offer to clean up. */
export function Journey({ state }: { state: FlowState }): ReactNode {
  const [part] = state.parts;
  if (!part?.report) return null;
  const outcomes = new Map(part.report.results.map(({ id, outcome }) => [id, outcome]));
  const ticked = part.report.plan.items.filter((item) => isTicked(state, part, item));
  if (ticked.length === 0) return null;
  const stepOf = ({ id }: PlanItem) => outcomes.get(id) ?? state.steps[itemKey(part, id)] ?? 'waiting';
  // After a failure the rest are planned again, so the line follows the order in which steps really began.
  const begun = Object.keys(state.steps);
  const rank = ({ id }: PlanItem) =>
    begun.includes(itemKey(part, id)) ? begun.indexOf(itemKey(part, id)) : begun.length;
  const landed = ticked.filter((item) => stepOf(item) === 'done').length;
  return (
    <div className="journey">
      <ol className="halts" aria-label="Steps of the train" tabIndex={0}>
        {ticked
          .sort((a, b) => rank(a) - rank(b))
          .map((item, index) => (
            <Halt key={item.id} item={item} position={index + 1} step={stepOf(item)} />
          ))}
      </ol>
      {state.stage === 'review' && (
        <p className="journey-end muted">
          Only commits land, so this order can differ from the Train tab’s, which counts edits too.
        </p>
      )}
      {state.stage === 'finished' && landed > 0 && (
        <div className="journey-end">
          <Mark icon={BrushCleaning} tone="landed" />
          <span className="grow">{count(landed, 'branch', 'branches')} landed. Nothing was pushed.</span>
          <Button onClick={() => cleanUp([part.input.repo!])}>Clean up what landed…</Button>
        </div>
      )}
    </div>
  );
}
