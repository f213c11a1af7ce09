import { normalize } from 'node:path';
import { readRepositoryFacts } from './repository';
import { readGit, valueOf } from './run';

/** The git dir that all worktrees of the repository around `folder` share, if there is such a repository. */
export async function findCommonDir(folder: string): Promise<string | undefined> {
  const query = ['rev-parse', '--path-format=absolute', '--git-common-dir'];
  const result = await readGit({ cwd: folder }, query, { accept: 'any' });
  if (result.code === 0) return normalize(valueOf(result));
  return result.stderr.includes('not a git repository') ? undefined : explainAbsence(folder);
}

export async function readCommonDir(folder: string): Promise<string> {
  return (await findCommonDir(folder)) ?? explainAbsence(folder);
}

async function explainAbsence(folder: string): Promise<string> {
  return (await readRepositoryFacts({ cwd: folder })).commonDir;
}

/** Where git runs on a repository outside any checkout. */
export function placeOf(commonDir: string): { cwd: string; env: Record<string, string> } {
  return { cwd: commonDir, env: { GIT_DIR: commonDir } };
}
