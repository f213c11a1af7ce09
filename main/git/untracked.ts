import { type BytePath, pathList } from './paths';
import { type GitPlace, readGit, recordsOf } from './run';

/** The untracked files that a file of gitignore patterns matches. Nested repositories are left out. */
export async function listUntrackedMatching(place: GitPlace, patternFile: string): Promise<BytePath[]> {
  const listed = await readGit(place, ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${patternFile}`]);
  return recordsOf(listed, '\0', 'latin1').filter((path) => !path.endsWith('/')) as BytePath[];
}

/** Those of `paths` that the checkout's ignore rules match, whether or not they exist there. */
export async function keepIgnored(place: GitPlace, paths: BytePath[]): Promise<BytePath[]> {
  if (paths.length === 0) return [];
  // This command refuses literal pathspecs, and `./` keeps a leading colon from being read as magic.
  const answer = await readGit(
    { ...place, env: { ...place.env, GIT_LITERAL_PATHSPECS: '0' } },
    ['check-ignore', '--no-index', '-z', '--stdin'],
    { input: pathList(paths.map((path) => `./${path}` as BytePath)), accept: [0, 1] },
  );
  return recordsOf(answer, '\0', 'latin1').map((path) => path.slice(2) as BytePath);
}

/** Everything in a checkout that git does not track, ignored or not. A whole folder is one path that ends with `/`. */
export async function listUntrackedRoots(checkout: GitPlace): Promise<BytePath[]> {
  const listed = await readGit(checkout, ['ls-files', '-z', '--others', '--directory']);
  return recordsOf(listed, '\0', 'latin1') as BytePath[];
}
