import type { BytePath } from './paths';
import { type GitPlace, readGit, recordsOf } from './run';

/** The ignored files and folders of a checkout, without entering the folders and without a trailing `/`. */
export async function listIgnoredRoots(checkout: GitPlace): Promise<BytePath[]> {
  const args = ['--git-dir=.git', 'ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const listed = recordsOf(await readGit(checkout, args), '\0', 'latin1').sort();
  // Git also lists a folder that no rule names, ahead of its contents, when all that it holds so far is ignored.
  const named = listed.filter((path, i) => !(path.endsWith('/') && listed[i + 1]?.startsWith(path)));
  return named.map((path) => path.replace(/\/$/, '') as BytePath);
}
