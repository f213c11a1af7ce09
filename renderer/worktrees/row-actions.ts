import {
  Code,
  Copy,
  FileDiff,
  FolderOpen,
  LockOpen,
  type LucideIcon,
  Play,
  SquareTerminal,
  Trash2,
  Zap,
} from 'lucide-react';
import { canCleanUp } from '../../shared/cleanup';
import type { CommandName } from '../../shared/commands';
import type { OpenerKind } from '../../shared/details';
import { holdersOf, whyHeld } from '../../shared/holder-words';
import type { Row } from '../../shared/status';
import { remove } from '../archive/operations';
import { showDiff } from '../diff/DiffDialog';
import { type Repository, whyNotFresh } from '../frame/repository';
import { call } from '../host/calls';
import { copy } from '../kit/Copyable';
import { toastFailure } from '../kit/toasts';
import { MIGRATE_ACTION, REPAIR_ACTION } from '../layout/actions';
import { LANDING_ACTIONS } from '../landing/row-actions';
import { runOperation } from '../operations/run';
import { showConflict } from '../train/ConflictDialog';
import { firstConflict } from '../train/model';
import { hasConflict, isDirty } from './view';

export type Rows = [Row, ...Row[]];

/** The row's button, its menu, the detail pane, the palette and the keyboard all offer these. */
export interface RowAction {
  command: CommandName;
  /** On a button. Menus use the command's title. */
  label: string;
  icon: LucideIcon;
  /** It changes the repository, so it waits for a fresh reading. */
  changes?: boolean;
  takesMany?: boolean;
  /** Left out, rather than shown disabled, where it does not apply. */
  rare?: boolean;
  why?(row: Row, repo: Repository): string | undefined;
  /** The first action that says yes is the row's next one. */
  isNext?(row: Row, repo: Repository): boolean;
  run(rows: Rows, repo: Repository): void;
}

function whyNoFolder({ worktree, standing }: Row): string | undefined {
  if (!worktree) return 'This branch has no worktree.';
  return standing === 'missing' ? 'Its folder is missing.' : undefined;
}

/** Only what no tick in the plan would pass. */
function whyNotRemovable(row: Row): string | undefined {
  if (row.standing === 'primary') return 'The primary checkout stays.';
  return !row.worktree && row.verdicts?.state === 'base' ? 'Work lands on this branch.' : whyHeld(row);
}

function resumeCommand({ session }: Row): string | undefined {
  return holdersOf(session).find((holder) => holder.resume_command)?.resume_command;
}

function opener(kind: OpenerKind): Pick<RowAction, 'why' | 'run'> {
  return {
    why: whyNoFolder,
    run: ([row], repo) => void call('open', { repo: repo.path, target: row.id, in: kind }).catch(toastFailure),
  };
}

export const ROW_ACTIONS: RowAction[] = [
  REPAIR_ACTION,
  {
    command: 'show_conflict',
    label: 'Conflict',
    icon: Zap,
    rare: true,
    why: (row) => (hasConflict(row) ? undefined : 'It has no known conflict.'),
    isNext: ({ order, session }) => !order?.train_position && session?.status !== 'waiting',
    run: ([row], repo) => showConflict(repo, row.id, firstConflict(row)?.other),
  },
  {
    command: 'copy_resume',
    label: 'Resume',
    icon: Play,
    rare: true,
    why: (row) => (resumeCommand(row) ? undefined : 'No agent session here can be resumed.'),
    isNext: ({ session }) => session?.status === 'waiting',
    run: ([row]) => copy(resumeCommand(row)!, 'resume command'),
  },
  {
    command: 'unlock',
    label: 'Unlock',
    icon: LockOpen,
    changes: true,
    rare: true,
    why: ({ locked }) => (locked === undefined ? 'It is not locked.' : undefined),
    isNext: (row) => row.verdicts?.state === 'integrated' && !row.session,
    run: ([row], repo) =>
      void runOperation({
        name: 'unlock',
        inputs: [{ repo: repo.path, target: row.id }],
        title: 'Unlock',
        verb: 'Unlock',
      }),
  },
  MIGRATE_ACTION,
  ...LANDING_ACTIONS,
  {
    command: 'diff',
    label: 'Diff',
    icon: FileDiff,
    why: (row) => (row.head || isDirty(row) ? undefined : 'It has no commit and no edit.'),
    isNext: (row) => isDirty(row) || Boolean(row.verdicts?.unpicked.length),
    run: ([row], repo) => showDiff(repo, row),
  },
  {
    command: 'open_editor',
    label: 'Editor',
    icon: Code,
    isNext: (row) => row.verdicts !== null && !canCleanUp(row),
    ...opener('editor'),
  },
  { command: 'open_terminal', label: 'Terminal', icon: SquareTerminal, ...opener('terminal') },
  { command: 'open_file_manager', label: 'Files', icon: FolderOpen, ...opener('file_manager') },
  {
    command: 'copy_path',
    label: 'Path',
    icon: Copy,
    takesMany: true,
    why: whyNoFolder,
    run: (rows) => copy(rows.flatMap(({ worktree }) => worktree ?? []).join('\n'), rows.length > 1 ? 'paths' : 'path'),
  },
  {
    command: 'remove',
    label: 'Remove',
    icon: Trash2,
    changes: true,
    takesMany: true,
    why: whyNotRemovable,
    isNext: canCleanUp,
    run: (rows, repo) => remove(repo.path, rows),
  },
];

/** Of several rows, one that it can take is enough: a plan answers for each. */
export function whyNot(action: RowAction, rows: Rows, repo: Repository): string | undefined {
  if (rows.length > 1 && !action.takesMany) return 'It works on one row at a time.';
  const reasons = rows.map((row) => action.why?.(row, repo));
  return (action.changes && whyNotFresh(repo)) || (reasons.includes(undefined) ? undefined : reasons[0]);
}

export function actionsFor(rows: Rows, repo: Repository): RowAction[] {
  const fitting = ROW_ACTIONS.filter(({ takesMany }) => takesMany || rows.length === 1);
  return fitting.filter(({ rare, why }) => !rare || rows.some((row) => !why?.(row, repo)));
}

export function nextAction(row: Row, repo: Repository): RowAction | undefined {
  return ROW_ACTIONS.find((action) => action.isNext?.(row, repo) && !action.why?.(row, repo));
}
