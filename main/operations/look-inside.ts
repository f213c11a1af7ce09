import { basename, dirname, join, relative, resolve } from 'node:path';
import { messageOf } from '../../shared/errors';
import { readGitFile } from '../git/git-dirs';
import { readHiddenEdits } from '../git/hidden-edits';
import { readIgnored } from '../git/ignored-list';
import { hasUnpushedCommits } from '../git/packs';
import { displayPath } from '../git/paths';
import { isReadable, type Worktree } from '../inventory/worktrees';
import { isInside, listFolder, lstatIfPresent, realPath } from '../system/files';
import { watchForMounts } from '../system/mounts';
import { type FolderEntry, walkFolder } from '../system/walk';

/** What a folder holds that must not be moved unnoticed. */
export interface FolderContents {
  mounts: string[];
  /** Linked worktrees, of any repository. */
  worktrees: string[];
  /** Other repositories, relative to the folder. */
  repositories: string[];
  /** Why a part could not be looked at. */
  blindSpots: string[];
}

/** What `git status` does not say about a worktree. */
export interface Inside extends FolderContents {
  ignored: string[];
  hiddenEdits: string[];
  /** Submodules with commits that exist nowhere else. */
  unpushedSubmodules: string[];
}

export const NOTHING_INSIDE: Inside = {
  mounts: [],
  worktrees: [],
  repositories: [],
  blindSpots: [],
  ignored: [],
  hiddenEdits: [],
  unpushedSubmodules: [],
};

function classify(folder: string, entry: FolderEntry, adminDir?: string): 'worktrees' | 'repositories' | undefined {
  if (!entry.isFile()) return lstatIfPresent(join(folder, '.git', 'HEAD')) ? 'repositories' : undefined;
  const pointer = readGitFile(folder);
  const gitDir = pointer && realPath(resolve(folder, pointer));
  if (!gitDir || !lstatIfPresent(gitDir)) return undefined;
  if (lstatIfPresent(join(gitDir, 'commondir'))) return 'worktrees';
  return adminDir && isInside(gitDir, realPath(adminDir)) ? undefined : 'repositories';
}

/** Walks all of a folder, ignored parts included. The submodules of `adminDir` are its own. */
export async function searchFolder(path: string, adminDir?: string, signal?: AbortSignal): Promise<FolderContents> {
  const root = realPath(path);
  const mounts = watchForMounts(root);
  const found: FolderContents = { mounts: mounts.found, worktrees: [], repositories: [], blindSpots: [] };
  await walkFolder(
    root,
    (folder, entry) => {
      if (entry.name.length !== 4 || String(entry.name) !== '.git' || folder === root) return;
      const kind = classify(String(folder), entry, adminDir);
      if (kind) found[kind].push(kind === 'worktrees' ? String(folder) : relative(root, String(folder)));
    },
    {
      signal,
      enter: (folder) => basename(String(folder)) !== '.git' && !mounts.isMount(folder),
      onError: (_folder, error) => found.blindSpots.push(messageOf(error)),
    },
  );
  return found;
}

/** A submodule's name can have slashes, and it can have submodules of its own. */
function submoduleGitDirs(folder: string): string[] {
  const names = listFolder(folder);
  if (names.includes('HEAD') && names.includes('objects'))
    return [folder, ...submoduleGitDirs(join(folder, 'modules'))];
  return names.flatMap((name) => submoduleGitDirs(join(folder, name)));
}

async function findUnpushedSubmodules(adminDir: string): Promise<string[]> {
  const modules = join(adminDir, 'modules');
  const gitDirs = submoduleGitDirs(modules);
  const unpushed = await Promise.all(gitDirs.map(hasUnpushedCommits));
  return gitDirs.filter((_, i) => unpushed[i]).map((gitDir) => relative(modules, gitDir));
}

export function isLink(path: string): boolean {
  try {
    return lstatIfPresent(path)?.isSymbolicLink() ?? false;
  } catch {
    // The worktree is then refused as unreadable.
    return false;
  }
}

/** Nothing is read where the worktree cannot be removed anyway. */
export async function lookInside(worktree: Worktree | undefined, signal?: AbortSignal): Promise<Inside> {
  if (!worktree || worktree.primary || !isReadable(worktree) || isLink(worktree.path)) return NOTHING_INSIDE;
  const { path, adminDir } = worktree;
  const checkout = { cwd: path, env: { GIT_CEILING_DIRECTORIES: dirname(path) }, signal };
  const failures: string[] = [];
  const orNothing = (error: unknown): never[] => {
    failures.push(messageOf(error));
    return [];
  };
  const reading = Promise.all([
    readIgnored(checkout).catch(orNothing),
    readHiddenEdits(checkout).catch(orNothing),
    findUnpushedSubmodules(adminDir).catch(orNothing),
  ]);
  const contents = await searchFolder(path, adminDir, signal);
  const [ignored, hidden, unpushedSubmodules] = await reading;
  const blindSpots = [...contents.blindSpots, ...failures];
  return { ...contents, blindSpots, ignored, hiddenEdits: hidden.map(displayPath), unpushedSubmodules };
}
