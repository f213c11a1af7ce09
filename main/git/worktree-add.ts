import { findCommit } from './ancestry';
import { LOCAL_PREFIX } from './refs';
import { changeGit, type GitPlace, readGit, recordsOf, valueOf } from './run';

/** How a new branch begins. */
export interface BranchStart {
  /** A full ref name, or a commit. */
  revision: string;
  commit: string;
  track: boolean;
}

/** Without `start`, the branch exists already. */
export async function addWorktree(repo: GitPlace, path: string, branch: string, start?: BranchStart): Promise<void> {
  const words = start
    ? [start.track ? '--track' : '--no-track', '-b', branch, '--', path, start.revision]
    : ['--', path, branch];
  // A bare repository keeps no reflog by default, and the reflog is what tells a branch's own work.
  await changeGit({ ...repo, overrides: ['core.logAllRefUpdates=true'] }, ['worktree', 'add', '--quiet', ...words]);
}

export async function readDefaultBranchSetting(place: GitPlace): Promise<string> {
  return valueOf(await readGit(place, ['config', '--get', 'init.defaultBranch'], { accept: [0, 1] }));
}

/** Writes the index and the files that an interrupted checkout did not reach. It overwrites nothing. */
export async function completeCheckout(checkout: GitPlace): Promise<void> {
  await changeGit(checkout, ['read-tree', 'HEAD']);
  await changeGit(checkout, ['checkout-index', '--all', '--quiet', '--index'], { accept: [0, 1, 128] });
}

/** Whether it is at `commit` and holds nothing else, not even an ignored file. */
export async function isUntouched(checkout: GitPlace, commit: string): Promise<boolean> {
  const status = ['status', '--porcelain', '-z', '--ignored', '--untracked-files=normal'];
  return (await findCommit(checkout, 'HEAD')) === commit && recordsOf(await readGit(checkout, status)).length === 0;
}

/** Deletes a branch with its configuration, if it is still at `commit` and no worktree has it. */
export async function dropUnusedBranch(repo: GitPlace, branch: string, commit: string): Promise<void> {
  if ((await findCommit(repo, LOCAL_PREFIX + branch)) !== commit) return;
  await changeGit(repo, ['branch', '--quiet', '-D', '--', branch], { accept: [0, 1] });
}
