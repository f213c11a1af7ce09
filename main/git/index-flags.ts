import type { BytePath } from './paths';
import { type GitPlace, readGit, recordsOf } from './run';

export interface FlaggedPath {
  path: BytePath;
  assumeUnchanged: boolean;
  /** Also set on every file outside a sparse checkout's cone, which is then absent from the disk. */
  skipWorktree: boolean;
}

/** The tracked files whose edits `git status` does not look for. */
export async function readFlaggedPaths(checkout: GitPlace): Promise<FlaggedPath[]> {
  const records = recordsOf(await readGit(checkout, ['ls-files', '-v', '-z', '--sparse']), '\0', 'latin1');
  return records
    .filter((record) => /^[a-zS]/.test(record) && !record.endsWith('/'))
    .map((record) => ({
      path: record.slice(2) as BytePath,
      assumeUnchanged: /^[a-z]/.test(record),
      skipWorktree: /^[sS]/.test(record),
    }));
}
