import { resolve } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import { LOCAL_PREFIX } from '../git/refs';
import { realPath } from '../system/files';
import type { Inventory } from './inventory';
import { labelOf, type Worktree } from './worktrees';

/** What one row of the status is about: a worktree, or a local branch that has none. */
export interface Target {
  id: string;
  label: string;
  worktree?: Worktree;
  branch?: string;
  head?: string;
}

export function listTargets({ worktrees, branches }: Inventory): Target[] {
  const checkedOut = new Set(worktrees.map(({ branch }) => branch));
  return [
    ...worktrees.map((worktree) => {
      const { path, branch, head } = worktree;
      return { id: path, label: labelOf(worktree), worktree, branch, head };
    }),
    ...branches
      .filter(({ name }) => !checkedOut.has(name))
      .map(({ ref, name, head }) => ({ id: ref, label: name, branch: name, head })),
  ];
}

/** Finds the row that a user named by id, branch, label or path. A name that fits two rows is refused. */
export function resolveTarget(inventory: Inventory, name: string, cwd: string): Target {
  const targets = listTargets(inventory);
  const exact = targets.find(({ id }) => id === name);
  if (exact) return exact;
  const paths = [resolve(cwd, name), realPath(resolve(cwd, name))];
  const matches = targets.filter(
    ({ label, branch, worktree }) =>
      label === name || (branch && LOCAL_PREFIX + branch === name) || (worktree && paths.includes(worktree.path)),
  );
  if (matches.length === 1) return matches[0]!;
  if (matches.length > 1) {
    const ids = matches.map(({ id }) => id).join(' and ');
    throw new AgentwtError('ambiguous_target', `${name} could mean ${ids}.`, 'Name one of them in full.');
  }
  throw new AgentwtError(
    'not_found',
    `${inventory.repo.name} has no branch or worktree ${name}.`,
    'Run `agentwt status` to see what it has.',
  );
}
