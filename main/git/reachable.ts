import { type GitPlace, readGit, recordsOf } from './run';

/** The full names of the local branches whose heads are in the history of `commit`. */
export async function readReachableBranches(place: GitPlace, commit: string): Promise<Set<string>> {
  const result = await readGit(place, ['for-each-ref', '--format=%(refname)', `--merged=${commit}`, 'refs/heads']);
  return new Set(recordsOf(result, '\n'));
}
