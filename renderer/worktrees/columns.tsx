import {
  ArrowDown,
  ArrowUp,
  Folder,
  GitBranch,
  GitCommitHorizontal,
  Hourglass,
  House,
  Pencil,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { PullRequest } from '../../shared/details';
import type { Row, RowDirty } from '../../shared/status';
import { count } from '../../shared/text';
import type { Diagnostic } from '../../shared/topology';
import { isBeingRead, labelOf, type Repository } from '../frame/repository';
import { Age } from '../kit/Age';
import { BranchName } from '../kit/BranchName';
import { Mark } from '../kit/Mark';
import { Pending } from '../kit/states';
import { baseName } from '../kit/words';
import { Swatch } from '../train/Matrix';
import { firstConflict, kindOf } from '../train/model';
import { HolderMark, Missing, PullRequestTag, RowTags, VerdictMark } from './marks';
import { editCount, isDirty, ownSubject, type SortKey } from './view';

export interface CellProps {
  row: Row;
  repo: Repository;
  pull?: PullRequest;
}

export function RowIcon({ row }: { row: Row }): ReactNode {
  if (!row.worktree) return <GitBranch className="row-icon" role="img" aria-label="Branch without a worktree" />;
  if (row.standing === 'primary') return <House className="row-icon" role="img" aria-label="Primary checkout" />;
  if (!row.branch) return <GitCommitHorizontal className="row-icon" role="img" aria-label="Detached" />;
  return <Folder className="row-icon" />;
}

/** A worktree that is merely in another place has a tag for that. */
function isFault({ severity, code }: Diagnostic): boolean {
  return severity === 'error' && code !== 'worktree.path_mismatch' && code !== 'worktree.primary_on_non_trunk';
}

function Name({ row, pull }: CellProps): ReactNode {
  return (
    <>
      <RowIcon row={row} />
      <span className="row-name" title={row.worktree ?? row.label}>
        <BranchName name={row.label} />
      </span>
      {row.diagnostics?.some(isFault) && row.standing !== 'missing' && (
        <TriangleAlert className="bad" role="img" aria-label="Has a fault" />
      )}
      <RowTags row={row} />
      {pull && <PullRequestTag pull={pull} />}
      <span className="row-subject clip">{ownSubject(row)}</span>
    </>
  );
}

function Agent({ row: { session }, repo }: CellProps): ReactNode {
  if (!session) return session === null && <Missing awaited={isBeingRead(repo)} />;
  return (
    <>
      <HolderMark holder={session} named />
      {session.others.length > 0 && <small className="others">+{session.others.length}</small>}
    </>
  );
}

function Commits({ row: { counts }, repo }: CellProps): ReactNode {
  if (counts === undefined) return null;
  if (!counts?.default) return <Missing awaited={isBeingRead(repo)} brief />;
  const { ahead, behind } = counts.default;
  return (
    <span className="distance" title={`${ahead} ahead of the trunk, ${behind} behind`}>
      <span>
        {ahead > 0 && (
          <>
            <ArrowUp role="img" aria-label="ahead" />
            {ahead}
          </>
        )}
      </span>
      <span className="muted">
        {behind > 0 && (
          <>
            <ArrowDown role="img" aria-label="behind" />
            {behind}
          </>
        )}
      </span>
    </span>
  );
}

export function editsInWords(dirty: RowDirty): string {
  const kinds = ['conflicted', 'staged', 'unstaged', 'untracked'] as const;
  return kinds.flatMap((kind) => (dirty[kind] ? `${dirty[kind]} ${kind}` : [])).join(', ');
}

function Edits({ row, repo }: CellProps): ReactNode {
  if (row.dirty === null) return <Missing awaited={isBeingRead(repo)} brief />;
  if (!row.dirty || !isDirty(row)) return null;
  const abandoned = row.uncommitted?.standing === 'abandoned';
  return (
    <Mark
      icon={abandoned ? Hourglass : Pencil}
      tone={abandoned || row.dirty.conflicted > 0 ? 'bad' : 'warn'}
      title={`${editsInWords(row.dirty)}${abandoned ? ', abandoned' : ''}`}
    >
      {editCount(row)}
      {abandoned && <span className="unseen"> abandoned</span>}
    </Mark>
  );
}

function TrainPlace({ row, repo }: CellProps): ReactNode {
  const { order } = row;
  if (!order) {
    const mayJoin = row.worktree && (!row.verdicts || row.verdicts.unpicked.length > 0 || editCount(row) > 0);
    if (order === null) return <Missing awaited={isBeingRead(repo)} />;
    return mayJoin && isBeingRead(repo) && <Pending />;
  }
  const first = firstConflict(row);
  const conflicts = order.conflicts_with.length;
  if (order.train_position) {
    return (
      <>
        <span className="position" title={`Lands as number ${order.train_position}`}>
          #{order.train_position}
        </span>
        {conflicts > 0 && <small className="clip">{count(conflicts, 'conflict')}</small>}
      </>
    );
  }
  if (first) {
    return (
      <>
        <Swatch kind={kindOf(first.conflict)} />
        <span className="clip" title={`Conflicts with ${labelOf(repo, first.other)}`}>
          {baseName(labelOf(repo, first.other))}
        </span>
        {conflicts > 1 && <small>+{conflicts - 1}</small>}
      </>
    );
  }
  if (order.undetermined?.length) return <Missing awaited={false} />;
  return order.blocking && <span className="clip muted">behind {labelOf(repo, order.blocking.row)}</span>;
}

export const COLUMNS: { key: SortKey; title: string; Cell(props: CellProps): ReactNode }[] = [
  { key: 'name', title: 'Worktree', Cell: Name },
  { key: 'agent', title: 'Agent', Cell: Agent },
  { key: 'verdict', title: 'Verdict', Cell: ({ row, repo }) => <VerdictMark row={row} awaited={isBeingRead(repo)} /> },
  { key: 'commits', title: 'Commits', Cell: Commits },
  { key: 'edits', title: 'Edits', Cell: Edits },
  { key: 'train', title: 'Train', Cell: TrainPlace },
  { key: 'age', title: 'Age', Cell: ({ row }) => row.committed_at && <Age time={row.committed_at} /> },
];
