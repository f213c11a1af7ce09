import {
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleHelp,
  Contrast,
  Flag,
  GitPullRequest,
  Hand,
  Lock,
  type LucideIcon,
  Pause,
  SquareTerminal,
  Undo2,
  Unlink,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { describeVerdict, verdictLabel } from '../../shared/describe';
import type { PullRequest } from '../../shared/details';
import { agentTitle, describeHolder } from '../../shared/holder-words';
import type { Holder } from '../../shared/holders';
import type { Row, VerdictState } from '../../shared/status';
import { Mark, Tag, type Tone } from '../kit/Mark';
import { Pending } from '../kit/states';
import { RecordTags } from '../sets/records';

interface Look {
  icon: LucideIcon;
  tone: Tone;
}

/** A value that is null: awaited while the reading goes on, and unknown after it. */
export function Missing({ awaited, brief }: { awaited: boolean; brief?: boolean }): ReactNode {
  if (awaited) return <Pending />;
  return (
    <Mark icon={CircleHelp} tone="unknown" title="Could not be determined">
      {brief ? <span className="unseen">unknown</span> : 'unknown'}
    </Mark>
  );
}

const VERDICTS: Record<VerdictState, Look> = {
  base: { icon: Flag, tone: 'muted' },
  no_work: { icon: CircleDashed, tone: 'muted' },
  integrated: { icon: CircleCheck, tone: 'landed' },
  reverted: { icon: Undo2, tone: 'bad' },
  partial: { icon: Contrast, tone: 'warn' },
  pending: { icon: Circle, tone: 'plain' },
  orphan: { icon: Unlink, tone: 'warn' },
};

export function VerdictMark({ row, awaited }: { row: Row; awaited: boolean }): ReactNode {
  if (!row.verdicts) return <Missing awaited={awaited} />;
  const [word, proof] = verdictLabel(row).split(' in ');
  const { icon, tone } = VERDICTS[row.verdicts.state];
  const onlyEdits = row.verdicts.state === 'no_work' && row.dirty?.clean === false;
  return (
    <Mark icon={icon} tone={onlyEdits ? 'plain' : tone} title={describeVerdict(row)}>
      {word}
      {proof && (
        <span className="proof muted">
          {' '}
          in <span className="mono">{proof}</span>
        </span>
      )}
    </Mark>
  );
}

const HOLDERS: Record<Holder['status'], Look & { word: string }> = {
  waiting: { icon: Hand, tone: 'warn', word: 'waiting' },
  busy: { icon: CircleDot, tone: 'info', word: 'working' },
  idle: { icon: Pause, tone: 'muted', word: 'idle' },
  running: { icon: SquareTerminal, tone: 'muted', word: 'running' },
  unknown: { icon: CircleHelp, tone: 'unknown', word: 'unknown' },
};

export function HolderMark({ holder, named }: { holder: Holder; named?: boolean }): ReactNode {
  const { icon, tone, word } = HOLDERS[holder.status];
  const who = holder.kind === 'agent' ? `${agentTitle(holder.agent)} ${word}` : holder.agent;
  return (
    <Mark icon={icon} tone={tone} title={`${describeHolder(holder)}: ${holder.waiting_for ?? word}`}>
      {named ? who : word}
    </Mark>
  );
}

const STANDING_TONES: Partial<Record<NonNullable<Row['standing']>, Tone>> = {
  misplaced: 'muted',
  ephemeral: 'muted',
  missing: 'bad',
};

export function RowTags({ row }: { row: Row }): ReactNode {
  const { standing, tool, locked, dirty, holds_queued_branch } = row;
  const tone = standing && STANDING_TONES[standing];
  return (
    <>
      {tool ? (
        <Tag tone="muted" title={`A scratch worktree of ${tool}`}>
          {tool}
        </Tag>
      ) : (
        tone && <Tag tone={tone}>{standing}</Tag>
      )}
      {locked !== undefined && (
        <Tag tone="muted" icon={Lock} title={locked}>
          locked
        </Tag>
      )}
      <RecordTags set={row.set} record={row.record} />
      {dirty?.in_progress && <Tag tone="warn">in {dirty.in_progress}</Tag>}
      {row.moved_under && <Tag tone="warn">moved under it</Tag>}
      {holds_queued_branch && !row.moved_under && <Tag tone="warn">queued branch</Tag>}
    </>
  );
}

const PULL_TONES: Record<PullRequest['state'], Tone> = {
  open: 'good',
  draft: 'muted',
  merged: 'landed',
  closed: 'muted',
};
const CHECK_GLYPHS = { passing: '✓', failing: '✕', pending: '…' };

export function PullRequestTag({ pull }: { pull: PullRequest }): ReactNode {
  const { number, state, checks, title } = pull;
  const live = state === 'open' || state === 'draft';
  return (
    <Tag
      tone={live && checks === 'failing' ? 'bad' : PULL_TONES[state]}
      icon={GitPullRequest}
      title={`${title}\n${state}${checks ? `, checks ${checks}` : ''}`}
    >
      #{number} {state !== 'open' && state} {live && checks && CHECK_GLYPHS[checks]}
    </Tag>
  );
}
