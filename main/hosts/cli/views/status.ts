import { canCleanUp } from '../../../../shared/cleanup';
import { verdictLabel } from '../../../../shared/describe';
import { branchWarningsOf } from '../../../../shared/landing-words';
import type { Row, StatusDocument, VerdictState } from '../../../../shared/status';
import { count } from '../../../../shared/text';
import { recordCell } from '../record-lines';
import { type Block, joined, type Line, paragraph, section, type Tone, toned } from '../view';

const UNKNOWN = toned('warn', '? unknown');
// Errors in the topology, but common and harmless.
const HINTS = ['worktree.path_mismatch', 'worktree.primary_on_non_trunk'];
const VERDICT_TONES: Partial<Record<VerdictState, Tone>> = {
  base: 'quiet',
  no_work: 'quiet',
  integrated: 'good',
  reverted: 'bad',
  partial: 'warn',
  orphan: 'warn',
};

function nameCell({ label, worktree, standing, locked }: Row): Line {
  const notable = standing !== 'canonical' && standing !== 'primary' && standing !== 'detached' && standing;
  return joined([
    worktree ? label : toned('quiet', label),
    standing === null && toned('warn', 'place unknown'),
    !!notable && toned(standing === 'ephemeral' ? 'quiet' : 'warn', notable),
    locked !== undefined && toned('warn', 'locked'),
  ]);
}

export function agentCell({ session }: Row): Line | undefined {
  if (!session) return session === null ? UNKNOWN : undefined;
  const { agent, status, others } = session;
  const more = others.length > 0 && toned('quiet', ` +${others.length}`);
  if (status === 'waiting') return [toned('warn', `◐ ${agent} waiting`), more];
  if (status === 'busy') return [toned('accent', `● ${agent} working`), more];
  return [status === 'unknown' ? toned('warn', `? ${agent}`) : `○ ${agent}${status === 'idle' ? ' idle' : ''}`, more];
}

export function verdictCell(row: Row): Line {
  if (!row.verdicts) return UNKNOWN;
  const { state } = row.verdicts;
  const tone = VERDICT_TONES[state];
  const label = (state === 'integrated' ? '✓ ' : '') + verdictLabel(row);
  return tone ? toned(tone, label) : label;
}

export function countsCell({ counts }: Row): Line | undefined {
  if (counts === undefined) return undefined;
  if (!counts?.default) return toned('warn', '?');
  const { ahead, behind } = counts.default;
  return joined([ahead > 0 && `↑${ahead}`, behind > 0 && toned('quiet', `↓${behind}`)], ' ');
}

export function editsCell({ dirty, uncommitted, moved_under }: Row): Line | undefined {
  if (moved_under) return toned('warn', 'branch moved under it');
  if (!dirty) return dirty === null ? UNKNOWN : undefined;
  const { staged, unstaged, untracked, conflicted, in_progress } = dirty;
  return joined(
    [
      staged > 0 && `+${staged}`,
      unstaged > 0 && `~${unstaged}`,
      untracked > 0 && `?${untracked}`,
      conflicted > 0 && toned('bad', `!${conflicted}`),
      in_progress && toned('warn', in_progress),
      uncommitted?.standing === 'abandoned' && toned('bad', 'abandoned'),
    ],
    ' ',
  );
}

function trainCell({ order }: Row, labelOf: (id?: string) => string): Line | undefined {
  if (!order) return order === null ? UNKNOWN : undefined;
  const clashes = [
    ...(order.trunk_conflict ? [{ ...order.trunk_conflict, row: undefined }] : []),
    ...order.conflicts_with,
  ].map(({ row, uncommitted }) => labelOf(row) + (uncommitted ? '*' : ''));
  const named = clashes.slice(0, 2).join(', ') + (clashes.length > 2 ? ` +${clashes.length - 2}` : '');
  return joined(
    [
      order.train_position !== undefined && toned('good', `#${order.train_position}`),
      clashes.length > 0 && toned(order.train_position ? 'warn' : 'bad', `✕ ${named}`),
      clashes.length === 0 && order.blocking && toned('bad', `blocked by ${labelOf(order.blocking.row)}`),
      order.stacked_on && toned('quiet', `on ${labelOf(order.stacked_on)}`),
      Boolean(order.undetermined?.length) && toned('warn', '? undetermined'),
    ],
    ' ',
  );
}

function legend(rows: Row[]): Block {
  const edits = rows.some(({ dirty }) => dirty && !dirty.clean);
  const early = rows.some(({ order }) =>
    [order?.trunk_conflict, ...(order?.conflicts_with ?? [])].some((c) => c?.uncommitted),
  );
  const notes = [edits && '+ staged  ~ changed  ? untracked', early && '* only with uncommitted edits'].filter(Boolean);
  return notes.length > 0 && toned('quiet', notes.join('  '));
}

function summary({ rows, train }: StatusDocument): Line[] {
  const removable = rows.filter((row) => row.worktree && canCleanUp(row)).length;
  const landing = train?.steps.filter(({ outcome }) => outcome === 'lands').length ?? 0;
  const lines: Line[] = [];
  if (removable > 0) lines.push([`${count(removable, 'landed worktree')} can go: `, toned('accent', 'agentwt clean')]);
  if (train && landing > 0) {
    lines.push([`${landing} of ${train.steps.length} can land on ${train.target}: `, toned('accent', 'agentwt land')]);
  }
  return lines.length > 0 ? ['', ...lines] : [];
}

export function view(document: StatusDocument): Block[] {
  const { repo, trunk, rows, train, findings, diagnostics } = document;
  const labels = new Map(rows.map(({ id, label }) => [id, label]));
  const labelOf = (id?: string): string => (id ? (labels.get(id) ?? id) : (train?.target ?? trunk.branch ?? 'trunk'));
  const worktrees = rows.filter(({ worktree }) => worktree);
  const branches = rows.filter(({ worktree }) => !worktree);
  const cells = (row: Row): (Line | undefined)[] => [
    nameCell(row),
    agentCell(row),
    verdictCell(row),
    countsCell(row),
    editsCell(row),
    trainCell(row, labelOf),
    recordCell(row),
  ];
  const problems = [...diagnostics, ...rows.flatMap((row) => row.diagnostics ?? [])].filter(
    ({ severity, code }) => severity === 'error' && !HINTS.includes(code),
  );
  return [
    joined([
      toned('strong', repo.name),
      trunk.branch ?? toned('warn', 'trunk unknown'),
      count(worktrees.length, 'worktree'),
      branches.length > 0 && count(branches.length, 'other branch', 'other branches'),
    ]),
    '',
    {
      columns: [
        { title: 'Worktree' },
        { title: 'Agent', cut: 'end' },
        { title: 'Verdict', cut: 'end' },
        { title: '↑↓' },
        { title: 'Edits', cut: 'end' },
        { title: 'Train', cut: 'end' },
        { title: 'Record', cut: 'end' },
      ],
      rows: [
        ...worktrees.map(cells),
        ...(branches.length > 0 && worktrees.length > 0 ? [[], [toned('quiet', 'BRANCH ONLY')]] : []),
        ...branches.map(cells),
      ],
    },
    legend(rows),
    ...summary(document),
    ...section(
      'Problems',
      problems.flatMap(({ message, remedy }) => [`  ${message}`, toned('quiet', `    ${remedy}`)]),
      'bad',
    ),
    ...section(
      'Warnings',
      rows
        .flatMap(branchWarningsOf)
        .flatMap(({ message, remedy }) => [`  ${message}`, toned('quiet', `    ${remedy}`)]),
      'warn',
    ),
    ...section(
      'Findings',
      findings.flatMap((finding) => paragraph(finding, '  ')),
      'warn',
    ),
  ];
}
