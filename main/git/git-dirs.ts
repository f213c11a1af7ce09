import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { lstatIfPresent, readTextIfPresent, realPath, unlessMissing } from '../system/files';
import { placeOf } from './common-dir';
import { readHeadBranch } from './refs';

// Git's layout, read from its files, so that looking through a hundred repositories starts no process.

export const GIT_FILE_PREFIX = 'gitdir: ';

/** The path in one of git's one-line files, as it is written there. */
export function readPathIn(file: string, prefix = ''): string | undefined {
  const isFile = unlessMissing(() => statSync(file, { throwIfNoEntry: false }))?.isFile();
  const text = isFile ? readTextIfPresent(file)?.replace(/[\r\n]+$/, '') : undefined;
  return (text?.startsWith(prefix) && text.slice(prefix.length)) || undefined;
}

/** The git dir that a folder's `.git` file names, as it is written there. */
export function readGitFile(folder: string): string | undefined {
  return readPathIn(join(folder, '.git'), GIT_FILE_PREFIX);
}

/** The git dir of the checkout or bare repository that is exactly `folder`. What a `.git` file names may be gone. */
export function gitDirAt(folder: string): string | undefined {
  const dotGit = join(folder, '.git');
  const stats = unlessMissing(() => statSync(dotGit));
  if (!stats) return isRepositoryDir(folder) ? realPath(folder) : undefined;
  const gitDir = stats.isDirectory() ? dotGit : readGitFile(folder);
  if (!gitDir) throw new Error(`${dotGit} names no git dir`);
  return realPath(resolve(folder, gitDir));
}

export function isRepositoryDir(folder: string): boolean {
  return ['HEAD', 'objects', 'refs'].every((name) => lstatIfPresent(join(folder, name)));
}

export function commonDirOf(gitDir: string): string {
  return realPath(resolve(gitDir, readPathIn(join(gitDir, 'commondir')) ?? '.'));
}

/** Whether it is in the one place where git keeps the git dirs of linked worktrees. */
export function isAdminDir(gitDir: string): boolean {
  return basename(dirname(gitDir)) === 'worktrees' && dirname(dirname(gitDir)) === commonDirOf(gitDir);
}

/** The folder that an admin dir is registered for. */
export function registeredFolderOf(adminDir: string): string | undefined {
  const gitFile = readPathIn(join(adminDir, 'gitdir'));
  return gitFile && dirname(resolve(adminDir, gitFile));
}

/** The lock's reason, which may be empty. */
export function lockOf(adminDir: string): string | undefined {
  return readTextIfPresent(join(adminDir, 'locked'))?.trim();
}

/** The branch that a git dir's HEAD names. Only reftable needs git for it. */
export async function branchAt(gitDir: string): Promise<string | undefined> {
  const branch = /^ref: refs\/heads\/([^\r\n]+)/.exec(readTextIfPresent(join(gitDir, 'HEAD')) ?? '')?.[1];
  return branch === '.invalid' ? readHeadBranch(placeOf(gitDir)) : branch;
}

/** False only if the repository's own files can hold no such key. */
export function mayConfigure(commonDir: string, key: string): boolean {
  const text = ['config', 'config.worktree'].map((name) => readTextIfPresent(join(commonDir, name))).join('\n');
  return [key.toLowerCase(), '[include'].some((word) => text.toLowerCase().includes(word));
}

/** The commit that an unfinished merge brings in. Every ref format keeps it as a file. */
export function readMergeHead(gitDir: string): string | undefined {
  return readTextIfPresent(join(gitDir, 'MERGE_HEAD'))?.trim();
}
