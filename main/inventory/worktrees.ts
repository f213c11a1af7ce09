import { join, resolve } from 'node:path';
import { messageOf } from '../../shared/errors';
import { readGitFile, registeredFolderOf } from '../git/git-dirs';
import type { Registration } from '../git/worktree-list';
import { isInside, listFolder, lstatIfPresent, realPath } from '../system/files';

export interface Worktree extends Omit<Registration, 'bare'> {
  primary: boolean;
  exists: boolean;
  /** Its own git dir: `<common dir>/worktrees/<id>`, or the common dir for the primary. */
  adminDir?: string;
  /** Why the folder that is there cannot be read as this worktree. Git must not be run in it. */
  fault?: string;
}

export function labelOf({ branch, head }: Pick<Worktree, 'branch' | 'head'>): string {
  return branch ?? `detached/${head?.slice(0, 12) ?? 'unknown'}`;
}

export function isReadable(worktree: Worktree): worktree is Worktree & { adminDir: string } {
  return worktree.exists && !worktree.fault && worktree.adminDir !== undefined;
}

/** The innermost worktree around a real path. */
export function worktreeAround<Tree extends { path: string }>(worktrees: Tree[], path: string): Tree | undefined {
  return worktrees.filter((worktree) => isInside(path, worktree.path)).sort((a, b) => b.path.length - a.path.length)[0];
}

/** Maps each registered folder to its admin dir. The id is never derived from the folder's name. */
function readAdminDirs(commonDir: string): Map<string, string> {
  const root = join(commonDir, 'worktrees');
  return new Map(
    listFolder(root).flatMap((id): [string, string][] => {
      const adminDir = join(root, id);
      try {
        const folder = registeredFolderOf(adminDir);
        return folder ? [[folder, adminDir]] : [];
      } catch {
        // Git leaves an unreadable registration out of its list too.
        return [];
      }
    }),
  );
}

function linkFault(path: string, adminDir: string | undefined): string | undefined {
  const stats = lstatIfPresent(join(path, '.git'));
  if (!stats) return 'its .git file is gone';
  if (stats.isDirectory()) return 'it now holds another repository';
  const target = readGitFile(path);
  const pointed = target && resolve(path, target);
  const pointsBack = pointed && adminDir && (pointed === adminDir || realPath(pointed) === realPath(adminDir));
  return pointsBack ? undefined : 'its .git file does not point back to this registration';
}

function inspectLinked(path: string, adminDir: string | undefined): Pick<Worktree, 'exists' | 'fault'> {
  try {
    if (lstatIfPresent(path)) return { exists: true, fault: linkFault(path, adminDir) };
    if (path.includes('\uFFFD')) return { exists: true, fault: 'the name of its folder is not UTF-8' };
    return { exists: false };
  } catch (error) {
    return { exists: true, fault: messageOf(error) };
  }
}

/** Checks both pointers of each linked worktree: the registration's to the folder, and the folder's back. */
export function inspectLinkedWorktrees(registrations: Registration[], commonDir: string): Worktree[] {
  const adminDirs = readAdminDirs(commonDir);
  return registrations.map((registration) => {
    const adminDir = adminDirs.get(registration.path);
    return { ...registration, primary: false, adminDir, ...inspectLinked(registration.path, adminDir) };
  });
}
