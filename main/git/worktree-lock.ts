import { changeGit, type GitPlace } from './run';

/** Locks a worktree with `reason`, which may be empty, or unlocks it when there is none. */
export async function setWorktreeLock(repo: GitPlace, path: string, reason: string | undefined): Promise<void> {
  const action = reason === undefined ? ['unlock'] : ['lock', `--reason=${reason}`];
  await changeGit(repo, ['worktree', ...action, '--', path]);
}
