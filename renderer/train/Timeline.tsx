import { Flag, Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Train, TrainStep } from '../../shared/order';
import { count, shortOid } from '../../shared/text';
import { show } from '../frame/navigation';
import { labelOf, type Repository } from '../frame/repository';
import { BranchName } from '../kit/BranchName';
import { baseName } from '../kit/words';
import { isDirty, ownSubject } from '../worktrees/view';
import { showConflict } from './ConflictDialog';
import { Swatch } from './Matrix';
import { type CellKind, stopsOf } from './model';

const BLOCKED_SHOWN = 3;
/** A longer train leaves its small print to the tooltips. */
const ROOMY_STEPS = 24;

function Blocked({ repo, step, stop }: { repo: Repository; step: TrainStep; stop?: string }): ReactNode {
  const { row, blocked_by, paths, undetermined } = step;
  const order = repo.rowsById.get(row)?.order;
  const direct = blocked_by ? order?.conflicts_with.find((pair) => pair.row === blocked_by) : order?.trunk_conflict;
  const kind: CellKind = undetermined ? 'unknown' : direct?.uncommitted ? 'uncommitted' : 'committed';
  const files = paths.length > 1 ? `${baseName(paths[0]!)} +${paths.length - 1}` : baseName(paths[0] ?? '');
  const cause = blocked_by === stop ? files : `behind ${labelOf(repo, blocked_by)}`;
  return (
    <li className={`siding ${kind}`}>
      <button
        type="button"
        title={[`${labelOf(repo, row)} is blocked by ${labelOf(repo, blocked_by)}`, ...paths].join('\n')}
        onClick={() => (direct ? showConflict(repo, row, blocked_by) : show({ repo: repo.path, row }))}
      >
        <Swatch kind={kind} />
        <BranchName name={labelOf(repo, row)} />
        <small className="clip">{undetermined ? 'cannot be predicted' : cause || 'folders clash'}</small>
      </button>
    </li>
  );
}

function Sidings({ repo, steps, stop }: { repo: Repository; steps: TrainStep[]; stop?: string }): ReactNode {
  const [whole, setWhole] = useState(steps.length <= BLOCKED_SHOWN + 1);
  if (steps.length === 0) return null;
  return (
    <ul className="sidings" aria-label={`Blocked by ${labelOf(repo, stop)}`}>
      {(whole ? steps : steps.slice(0, BLOCKED_SHOWN)).map((step) => (
        <Blocked key={step.row} repo={repo} step={step} stop={stop} />
      ))}
      {!whole && steps.length > BLOCKED_SHOWN && (
        <li className="siding more">
          <button type="button" onClick={() => setWhole(true)}>
            {steps.length - BLOCKED_SHOWN} more blocked
          </button>
        </li>
      )}
    </ul>
  );
}

function Car({ repo, id, position }: { repo: Repository; id: string; position: number }): ReactNode {
  const row = repo.rowsById.get(id);
  const ahead = row?.verdicts?.state !== 'integrated' && row?.counts?.default?.ahead;
  const base = row?.order?.stacked_on;
  const load = ahead ? count(ahead, 'commit') : 'edits only';
  return (
    <button
      type="button"
      className="car"
      title={[labelOf(repo, id), row && ownSubject(row), load].filter(Boolean).join('\n')}
      onClick={() => show({ repo: repo.path, row: id })}
    >
      <span className="node">{position}</span>
      <strong>
        <BranchName name={labelOf(repo, id)} />
        {row && isDirty(row) && <Pencil role="img" aria-label="with uncommitted edits" />}
      </strong>
      <small className="clip">{base ? `on ${labelOf(repo, base)}` : load}</small>
    </button>
  );
}

export function Timeline({ repo, train }: { repo: Repository; train: Train }): ReactNode {
  return (
    <ol className={`timeline ${train.steps.length > ROOMY_STEPS ? 'dense' : ''}`} aria-label="Landing order">
      {stopsOf(train).map(({ step, blocks }, position) => (
        <li key={step?.row ?? ''} className="stop">
          {step ? (
            <Car repo={repo} id={step.row} position={position} />
          ) : (
            <div className="car trunk">
              <span className="node">
                <Flag />
              </span>
              <strong>
                <span className="clip">{train.target}</span>
              </strong>
              <small className="mono">{shortOid(train.base)}</small>
            </div>
          )}
          <Sidings repo={repo} steps={blocks} stop={step?.row} />
        </li>
      ))}
    </ol>
  );
}
