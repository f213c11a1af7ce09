import { shellCommand, shortOid } from './text';

export interface Warning {
  message: string;
  remedy: string;
}

export function describeMovedUnder({
  worktree,
  branch,
  from,
}: Record<'worktree' | 'branch' | 'from', string>): Warning {
  return {
    message: `The branch ${branch} was moved under ${worktree}, whose files are still those of ${shortOid(from)}. What looks staged there is that move in reverse.`,
    remedy: shellCommand('git', '-C', worktree, 'read-tree', '-m', '-u', from, 'HEAD'),
  };
}

export function describeQueuedBranch({ worktree, branch }: Record<'worktree' | 'branch', string>): Warning {
  return {
    message: `${worktree} holds ${branch}, which a merge queue lands on. Each landing moves the branch under it.`,
    remedy: shellCommand('git', '-C', worktree, 'switch', '--detach'),
  };
}
