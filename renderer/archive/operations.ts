import { canCleanUp } from '../../shared/cleanup';
import type { Row } from '../../shared/status';
import { count } from '../../shared/text';
import { runOperation } from '../operations/run';

export function remove(repo: string, rows: Row[]): void {
  const branchesGoToo = rows.every((row) => !row.worktree || canCleanUp(row));
  void runOperation({
    name: 'remove',
    inputs: [{ repo, targets: rows.map(({ id }) => id) }],
    title: `Remove ${rows.length === 1 ? rows[0]!.label : count(rows.length, 'row')}`,
    verb: 'Remove',
    oneClick: true,
    switches: { delete_branch: branchesGoToo },
  });
}

/** The ids of archive entries, by repository. */
export type Entries = { repo: string; ids: string[] }[];

export function restore(inputs: Entries): void {
  void runOperation({ name: 'archive_restore', inputs, title: 'Restore', verb: 'Restore', oneClick: true });
}

export function slim(inputs: Entries): void {
  void runOperation({ name: 'archive_slim', inputs, title: 'Drop rebuildable folders', verb: 'Slim', destroys: true });
}

export function purge(inputs: Entries): void {
  void runOperation({ name: 'archive_purge', inputs, title: 'Delete for good', verb: 'Purge', destroys: true });
}
