import { FolderInput, Wrench } from 'lucide-react';
import { canCleanUp } from '../../shared/cleanup';
import { describeHolder, holdersOf } from '../../shared/holder-words';
import type { Row } from '../../shared/status';
import { runOperation } from '../operations/run';
import type { RowAction } from '../worktrees/row-actions';
import { needsRepair } from './model';

function whyNotMovable(row: Row): string | undefined {
  const { standing, expected_path } = row;
  const isAway = (standing === 'misplaced' || standing === 'ephemeral') && expected_path && !needsRepair(row);
  return isAway ? undefined : 'It has no other place to go to.';
}

/** What no tick in the plan would pass. */
export function whyHeld({ locked, session }: Row): string | undefined {
  const agent = holdersOf(session).find(({ blocks }) => blocks);
  if (agent) return `${describeHolder(agent)} is running in it.`;
  return locked === undefined ? undefined : 'It is locked. Unlock it first.';
}

/** Without rows, every misplaced worktree. Only a single row goes in one click. */
export function migrate(repo: string, rows: Row[] = []): void {
  const title = rows.length === 0 ? 'Migrate all' : 'Migrate';
  const inputs = [{ repo, targets: rows.map(({ id }) => id) }];
  void runOperation({ name: 'migrate', inputs, title, verb: 'Migrate', oneClick: rows.length === 1 });
}

export function repair(repo: string, { id }: Row): void {
  const inputs = [{ repo, path: id }];
  void runOperation({ name: 'repair', inputs, title: 'Repair', verb: 'Repair', oneClick: true });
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
      repo.path,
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
  run: ([row], repo) => repair(repo.path, row),
};
