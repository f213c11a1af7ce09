import { Ban, CircleCheck, CircleMinus, CircleX, LoaderCircle } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { ItemResult, PlanItem, PlanSection } from '../../shared/operations';
import { watchedRepositories } from '../host/fleet';
import { Tick } from '../kit/controls';
import { Mark, type MarkProps } from '../kit/Mark';
import { Prose } from '../kit/Prose';
import { groupBy } from '../kit/sets';
import { FailureNote, Note } from '../kit/states';
import { titleOf } from '../kit/words';
import { type Flow, isApplied, isTicked, itemKey, type Part, type StepState } from './flow';

const STEP_MARKS: Record<StepState, MarkProps> = {
  started: { icon: LoaderCircle, tone: 'info', children: 'working' },
  done: { icon: CircleCheck, tone: 'good', children: 'done' },
  refused: { icon: Ban, tone: 'warn', children: 'refused' },
  skipped: { icon: CircleMinus, tone: 'muted', children: 'skipped' },
  failed: { icon: CircleX, tone: 'bad', children: 'failed' },
};

interface PartProps {
  flow: Flow;
  part: Part;
}

function Section({ section, open }: { section: PlanSection; open: boolean }): ReactNode {
  return (
    <details className={`plan-section ${section.at_stake ? 'at-stake' : ''}`} open={section.at_stake || open}>
      <summary>
        {section.title}
        {section.at_stake && <span className="tag warn">at stake</span>}
      </summary>
      <ul>
        {section.lines.map((line, index) => (
          <li key={index}>{line}</li>
        ))}
      </ul>
    </details>
  );
}

interface ItemProps {
  flow: Flow;
  tickKey: string;
  item: PlanItem;
  ticked: boolean;
  reviewing: boolean;
  alone: boolean;
  step?: StepState;
  result?: ItemResult;
}

// A clean-up can list thousands of branches, and each of them reports its steps.
const Item = memo(function Item({ flow, tickKey, item, ticked, reviewing, alone, step, result }: ItemProps) {
  const mark = result?.outcome ?? step;
  return (
    <li className="plan-item">
      <div className="cluster">
        {result ? (
          <strong className="clip">{item.label}</strong>
        ) : (
          <Tick
            checked={ticked}
            disabled={item.refusals.length > 0 || !reviewing}
            onChange={(next) => flow.tick([tickKey], next)}
          >
            <strong>{item.label}</strong>
          </Tick>
        )}
        <span className="grow" />
        {mark && <Mark {...STEP_MARKS[mark]} />}
      </div>
      <div className={result ? 'plan-result' : 'plan-account'}>
        <p className="muted">
          <Prose>{result?.message ?? item.summary}</Prose>
        </p>
        {!result &&
          item.refusals.map(({ message, remedy, passed_by }) => (
            <Note
              key={message}
              tone={passed_by ? 'warn' : 'bad'}
              icon={Ban}
              remedy={passed_by ? `${remedy} To go ahead anyway, tick “${titleOf(passed_by)}” below.` : remedy}
            >
              {message}
            </Note>
          ))}
        {!result && item.sections.length > 0 && (
          <div className="plan-sections">
            {item.sections.map((section) => (
              <Section key={section.title} section={section} open={alone} />
            ))}
          </div>
        )}
      </div>
    </li>
  );
});

function Group({ flow, part, title, items }: PartProps & { title?: string; items: PlanItem[] }): ReactNode {
  const { state } = flow;
  const open = items.filter(({ refusals }) => refusals.length === 0);
  const ticked = open.filter((item) => isTicked(state, part, item)).length;
  const keys = open.map(({ id }) => itemKey(part, id));
  const results = new Map(part.report?.results.map((result) => [result.id, result]));
  const alone = state.parts.length === 1 && part.report?.plan.items.length === 1;
  return (
    <div className="plan-group">
      {!isApplied(part) && (title !== undefined || items.length > 1) && (
        <div className="plan-group-head">
          <Tick
            checked={ticked > 0 && (ticked === open.length || 'mixed')}
            disabled={open.length === 0 || state.stage !== 'review'}
            onChange={(next) => flow.tick(keys, next)}
          >
            {title ?? 'All'}
          </Tick>
          <span className="muted">
            {ticked} of {items.length}
          </span>
        </div>
      )}
      <ul>
        {items.map((item) => (
          <Item
            key={item.id}
            flow={flow}
            tickKey={itemKey(part, item.id)}
            item={item}
            ticked={isTicked(state, part, item)}
            reviewing={state.stage === 'review'}
            alone={alone}
            step={state.stage === 'running' ? state.steps[itemKey(part, item.id)] : undefined}
            result={results.get(item.id)}
          />
        ))}
      </ul>
    </div>
  );
}

export function PlanPart({ flow, part, named }: PartProps & { named: boolean }): ReactNode {
  const { input, report, error } = part;
  const answered = new Set(report?.results.map(({ id }) => id));
  const items = (report?.plan.items ?? []).filter(({ id }) => !isApplied(part) || answered.has(id));
  const groups = groupBy(items, ({ group }) => (isApplied(part) ? undefined : group));
  if (flow.state.stage === 'finished' && !isApplied(part) && !error) return null;
  return (
    <div className="stack">
      {named && <h3>{watchedRepositories().find(({ path }) => path === input.repo)?.name ?? input.repo}</h3>}
      {error && <FailureNote error={error} />}
      {[...groups].map(([title, members]) => (
        <Group key={title ?? ''} flow={flow} part={part} title={title} items={members} />
      ))}
    </div>
  );
}
