import type { BytePath } from './paths';
import { shortRefName } from './refs';
import { type GitPlace, readGit, recordsOf } from './run';

interface IndexEntry {
  path: BytePath;
  /** Its flags, mode, blob and stage. */
  state: string;
  /** `git status` does not look at its file. */
  overlooked: boolean;
}

export async function readIndexEntries(checkout: GitPlace): Promise<IndexEntry[]> {
  const records = recordsOf(await readGit(checkout, ['ls-files', '--stage', '-v', '-z', '--sparse']), '\0', 'latin1');
  return records.map((record) => {
    const tab = record.indexOf('\t');
    return { path: record.slice(tab + 1) as BytePath, state: record.slice(0, tab), overlooked: /^[a-zS]/.test(record) };
  });
}

/** Both are absent before the first commit. */
export async function readCheckedOut(checkout: GitPlace): Promise<{ head?: string; branch?: string }> {
  const query = ['rev-parse', '--revs-only', 'HEAD', '--symbolic-full-name', 'HEAD'];
  const [head, ref] = recordsOf(await readGit(checkout, query), '\n');
  return { head, branch: ref && ref !== 'HEAD' ? shortRefName(ref) : undefined };
}
