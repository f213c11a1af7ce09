import { join } from 'node:path';
import { shortRefName } from '../git/refs';
import { readTextIfPresent } from '../system/files';
import type { Worktree } from './worktrees';

// During a rebase or a bisect git lists a worktree as detached, though it will return to its branch.
const RETURN_ADDRESSES = ['rebase-merge/head-name', 'rebase-apply/head-name', 'BISECT_START'];

/** The worktrees that have a branch checked out, or will again. */
export function usersOfBranch(worktrees: Pick<Worktree, 'path' | 'branch' | 'adminDir'>[], name: string): string[] {
  const returnsTo = (adminDir: string): boolean =>
    RETURN_ADDRESSES.some((file) => shortRefName(readTextIfPresent(join(adminDir, file))?.trim() ?? '') === name);
  return worktrees
    .filter(({ branch, adminDir }) => (branch ? branch === name : adminDir && returnsTo(adminDir)))
    .map(({ path }) => path);
}
