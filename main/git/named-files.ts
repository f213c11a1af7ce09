import { createHash } from 'node:crypto';
import { type BytePath, displayPath } from './paths';
import { GitError, type GitPlace, readGit, recordsOf } from './run';
import { type ChangedPath, parseStatuses } from './status';

/** The object at each path of a commit, or `undefined` where it has none. */
export async function readObjectIds(
  place: GitPlace,
  wanted: { commit: string; path: BytePath }[],
): Promise<(string | undefined)[]> {
  const names = wanted.map(({ commit, path }) => `${commit}:${path}`);
  const input = Buffer.from(names.map((name) => `${name}\0`).join(''), 'latin1');
  const args = ['cat-file', '--batch-check=%(objectname)', '--buffer', '-z'];
  const answers = (await readGit(place, args, { input })).stdout.toString('latin1');
  let at = 0;
  return names.map((name) => {
    const missing = `${name} missing\n`;
    const answer = answers.startsWith(missing, at) ? missing : answers.slice(at, answers.indexOf('\n', at) + 1);
    at += answer.length;
    if (answer === missing) return undefined;
    if (!/^[0-9a-f]+\n$/.test(answer)) throw new GitError(args, 'its answer was cut short');
    return answer.trimEnd();
  });
}

/** The id that git gives these bytes. */
export function blobIdOf(content: Buffer, objectFormat: string): string {
  return createHash(objectFormat).update(`blob ${content.length}\0`).update(content).digest('hex');
}

/** `git status` for the named files alone. */
export async function readStatusOfFiles(checkout: GitPlace, paths: BytePath[]): Promise<ChangedPath[]> {
  const format = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames', '--untracked-files=all'];
  const result = await readGit(checkout, ['--git-dir=.git', 'status', ...format, '--', ...paths.map(displayPath)]);
  if (result.stderr.includes('Permission denied')) throw new GitError(['status'], result.stderr);
  return parseStatuses(recordsOf(result, '\0', 'latin1'))
    .flat()
    .filter(({ path }) => paths.includes(path));
}
