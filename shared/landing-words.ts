import type { Row } from './status';
import { shellCommand, shortOid } from './text';

interface Warning {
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
    // Not `read-tree -m -u`, which overwrites ignored files.
    remedy: [
      shellCommand('git', '-C', worktree, 'update-ref', '--no-deref', 'HEAD', from),
      shellCommand('git', '-C', worktree, 'switch', '--no-overwrite-ignore', '--', branch),
    ].join(' && '),
  };
}

/** What a row's checkout should be warned of, each with a command as its remedy. */
export function branchWarningsOf({ worktree, branch, holds_queued_branch, moved_under }: Row): Warning[] {
  if (!worktree || !branch) return [];
  const queued = {
    message: `${worktree} holds ${branch}, which a merge queue lands on. Each landing moves the branch under it.`,
    remedy: shellCommand('git', '-C', worktree, 'switch', '--detach'),
  };
  return [
    ...(moved_under ? [describeMovedUnder({ worktree, branch, ...moved_under })] : []),
    ...(holds_queued_branch ? [queued] : []),
  ];
}
