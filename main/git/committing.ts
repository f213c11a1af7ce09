import type { AuthoredCommit } from './ancestry';
import { type MergeResult, parseMerges } from './merge-tree';
import { changeGit, GitError, type GitPlace, readGit, recordsOf, valueOf } from './run';

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  /** Default: the user, now. */
  author?: AuthoredCommit['author'];
}

const NOBODY = { name: 'Agentwt', email: 'agentwt@localhost', date: '946684800 +0000' };

export function identityEnv(role: 'AUTHOR' | 'COMMITTER', who?: NewCommit['author']): Record<string, string> {
  if (!who) return {};
  return { [`GIT_${role}_NAME`]: who.name, [`GIT_${role}_EMAIL`]: who.email, [`GIT_${role}_DATE`]: `@${who.date}` };
}

/** Merges with the user's attributes and merge drivers. It writes objects, and no ref, index or file. */
export async function mergeForReal(place: GitPlace, ours: string, theirs: string): Promise<MergeResult> {
  const args = ['merge-tree', '--write-tree', '--stdin', '--name-only', '--messages'];
  const result = await changeGit(place, args, { input: `${ours} ${theirs}\n` });
  // What a merge driver prints comes before the status digit.
  const [first = '', ...fields] = recordsOf(result, '\0', 'latin1');
  const [merge] = parseMerges([first.slice(-1), ...fields]);
  if (!merge) throw new GitError(args, result.stderr || 'its answer was cut short');
  return merge;
}

export async function writeUserCommit(place: GitPlace, commit: NewCommit, sign: boolean): Promise<string> {
  const { tree, parents, message, author } = commit;
  const env = { ...place.env, ...identityEnv('AUTHOR', author) };
  const args = ['commit-tree', sign ? '-S' : '--no-gpg-sign', ...parents.flatMap((oid) => ['-p', oid]), tree];
  return valueOf(
    await changeGit({ ...place, env, overrides: ['i18n.commitEncoding=UTF-8'] }, args, { input: message }),
  );
}

/** A commit that only sets up a merge, and that nothing will point at. */
export function writeHelperCommit(place: GitPlace, tree: string, parents: string[]): Promise<string> {
  const env = { ...place.env, ...identityEnv('COMMITTER', NOBODY) };
  return writeUserCommit({ ...place, env }, { tree, parents, message: 'Simulation\n', author: NOBODY }, false);
}

export async function hasIdentity(place: GitPlace): Promise<boolean> {
  const ask = (role: string): Promise<{ code: number }> => readGit(place, ['var', role], { accept: 'any' });
  return (await Promise.all(['GIT_AUTHOR_IDENT', 'GIT_COMMITTER_IDENT'].map(ask))).every(({ code }) => code === 0);
}

export async function hasGoodSignature(place: GitPlace, commit: string): Promise<boolean> {
  return (await changeGit(place, ['verify-commit', commit], { accept: 'any' })).code === 0;
}

/**
 * Git's own message for merging `what`, such as `branch 'x'`. Git takes the list of commits that `merge.log` asks for
 * from HEAD, so `listed` is false when HEAD is not the first parent.
 */
export async function wordMerge(
  place: GitPlace,
  { commit, what, into, listed }: { commit: string; what: string; into: string; listed: boolean },
): Promise<string> {
  const args = ['fmt-merge-msg', `--into-name=${into}`, ...(listed ? [] : ['--no-log'])];
  const result = await readGit(place, args, { input: `${commit}\t\t${what} of .\n`, accept: 'any' });
  // It has no answer where HEAD is unborn or holds the commit already.
  return result.stdout.toString() || `Merge ${what} into ${into}\n`;
}
