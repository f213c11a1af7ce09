import { parse } from 'node:path';
import { changeGit, type GitPlace, readGit, recordsOf } from './run';

type RepositoryScope = 'local' | 'worktree';

/** A path setting as the repository's own files give it to a checkout, with `~` expanded. */
export async function readRepositoryPath(
  checkout: GitPlace,
  key: string,
): Promise<{ scope: RepositoryScope; value: string } | undefined> {
  const query = ['config', '--show-scope', '-z', '--type=path', '--get-all', key];
  const fields = recordsOf(await readGit(checkout, query, { accept: [0, 1] }));
  for (let i = fields.length - 2; i >= 0; i -= 2) {
    const scope = fields[i];
    if (scope === 'local' || scope === 'worktree') return { scope, value: fields[i + 1]! };
  }
  return undefined;
}

export async function readLocalFlag(place: GitPlace, key: string): Promise<boolean> {
  const result = await readGit(place, ['config', '--local', '-z', '--type=bool', '--get', key], { accept: [0, 1] });
  return recordsOf(result)[0] === 'true';
}

export async function setConfigValue(
  checkout: GitPlace,
  scope: RepositoryScope,
  key: string,
  value: string,
): Promise<void> {
  await changeGit(checkout, ['config', `--${scope}`, '--replace-all', '--', key, value]);
}

/** Every value of `key` in one file, which git reads without opening the repository around it. */
export async function readFileValues(file: string, key: string): Promise<string[]> {
  const query = ['config', '--file', file, '-z', '--get-all', key];
  return recordsOf(await readGit(outsideRepositories(file), query, { accept: [0, 1] }));
}

export async function setFileValue(file: string, key: string, value: string): Promise<void> {
  await changeGit(outsideRepositories(file), ['config', '--file', file, '--replace-all', '--', key, value]);
}

// A `core.worktree` that leads nowhere is fatal to any git that starts in its repository.
function outsideRepositories(file: string): GitPlace {
  return { cwd: parse(file).root };
}
