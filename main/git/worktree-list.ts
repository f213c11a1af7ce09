import { normalize } from 'node:path';
import { shortRefName } from './refs';
import { GitError, type GitPlace, readGit, recordsOf } from './run';

export interface Registration {
  path: string;
  bare?: boolean;
  /** Absent before the first commit. */
  head?: string;
  /** Absent when detached. */
  branch?: string;
  /** Git's reason, which may be empty. */
  locked?: string;
  prunable?: string;
}

function parseWorktreeList(fields: string[]): Registration[] {
  const registrations: Registration[] = [];
  for (const field of fields) {
    const key = field.split(' ', 1)[0]!;
    const value = field.slice(key.length + 1);
    if (key === 'worktree') registrations.push({ path: normalize(value) });
    const current = registrations.at(-1);
    if (!current) continue;
    if (key === 'bare') current.bare = true;
    else if (key === 'HEAD' && /[^0]/.test(value)) current.head = value;
    else if (key === 'branch') current.branch = shortRefName(value);
    else if (key === 'locked' || key === 'prunable') current[key] = value;
  }
  return registrations;
}

/** Every registered worktree, the primary first. */
export async function readRegistrations(place: GitPlace): Promise<Registration[]> {
  const list = (): ReturnType<typeof readGit> => readGit(place, ['worktree', 'list', '--porcelain', '-z']);
  // The list fails while another program is halfway through adding or removing a worktree.
  const again = (error: unknown): ReturnType<typeof list> =>
    error instanceof GitError && error.stderr.includes('fatal:') ? list() : Promise.reject(error);
  return parseWorktreeList(recordsOf(await list().catch(again)));
}
