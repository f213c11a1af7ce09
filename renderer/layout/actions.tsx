import { FolderInput, Wrench } from 'lucide-react';
import { canCleanUp } from '../../shared/cleanup';
import { whyHeld } from '../../shared/holder-words';
import type { Row } from '../../shared/status';
import { count } from '../../shared/text';
import type { Repository } from '../frame/repository';
import { desktop } from '../host/calls';
import { closeDialog, openDialog } from '../kit/Dialog';
import { runOperation } from '../operations/run';
import { PathDialog } from '../repositories/PathDialog';
import type { RowAction } from '../worktrees/row-actions';
import { needsRepair, withThoseInTheWay } from './model';

function whyNotMovable(row: Row): string | undefined {
  const { standing, expected_path } = row;
  const isAway = (standing === 'misplaced' || standing === 'ephemeral') && expected_path && !needsRepair(row);
  return isAway ? undefined : 'It has no other place to go to.';
}

/** Without rows, every misplaced worktree. Only one that moves alone goes in one click. */
export function migrate({ path, document }: Repository, rows: Row[] = []): void {
  const targets = withThoseInTheWay(rows, document).map(({ id }) => id);
  const title =
    rows.length === 0 ? 'Migrate all' : `Migrate ${rows.length === 1 ? rows[0]!.label : count(rows.length, 'row')}`;
  void runOperation({
    name: 'migrate',
    inputs: [{ repo: path, targets }],
    title,
    verb: 'Migrate',
    oneClick: targets.length === 1,
  });
}

export function repair(repo: string, path: string): void {
  void runOperation({ name: 'repair', inputs: [{ repo, path }], title: 'Repair', verb: 'Repair', oneClick: true });
}

/** Asks where a folder was moved to, and reconnects it. */
export async function locate(repo: string, { label }: Row): Promise<void> {
  const take = async (path: string): Promise<void> => {
    closeDialog();
    repair(repo, path);
  };
  const picker = desktop();
  if (!picker) return openDialog(<PathDialog title={`Where is ${label} now?`} verb="Reconnect" take={take} />);
  const path = await picker.pickFolder();
  if (path) repair(repo, path);
}

export const MIGRATE_ACTION: RowAction = {
  command: 'migrate',
  label: 'Migrate',
  icon: FolderInput,
  changes: true,
  takesMany: true,
  rare: true,
  why: whyNotMovable,
  isNext: (row) =>
    row.standing === 'misplaced' && !row.session && !whyHeld(row) && row.verdicts !== null && !canCleanUp(row),
  run: (rows, repo) =>
    migrate(
      repo,
      rows.filter((row) => !whyNotMovable(row)),
    ),
};

export const REPAIR_ACTION: RowAction = {
  command: 'repair',
  label: 'Repair',
  icon: Wrench,
  changes: true,
  rare: true,
  why: (row) => (needsRepair(row) ? undefined : 'It needs no repair.'),
  isNext: () => true,
  run: ([row], repo) => repair(repo.path, row.id),
};
