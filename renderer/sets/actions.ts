import type { WorktreeSet } from '../../shared/sets';
import { runOperation } from '../operations/run';

export function prune(repo: string): void {
  const switches = { delete_branch: false };
  void runOperation({ name: 'prune', inputs: [{ repo }], title: 'Prune what has expired', verb: 'Prune', switches });
}

export function removeSet(repo: string, { name, path }: WorktreeSet, landed: boolean): void {
  void runOperation({
    name: 'set_remove',
    inputs: [{ repo, name: path }],
    title: `Remove the set ${name}`,
    verb: 'Remove',
    switches: { delete_branch: landed },
  });
}
