import { createHash } from 'node:crypto';
import { type BytePath, displayPath } from './paths';
import { GitError, type GitPlace, readGit, recordsOf } from './run';
import { type ChangedPath, parseStatuses } from './status';
import type { Version } from './tree-diffs';
import { parseTree, versionIn } from './trees';

/** For each commit, its version of each path. Git 2.39 gives a mode only with the whole folder. */
export async function readVersions(
  place: GitPlace,
  commits: string[],
  paths: BytePath[],
): Promise<Map<string, Map<BytePath, Version>>> {
  const folderOf = (path: BytePath): string => path.slice(0, path.lastIndexOf('/') + 1);
  const folders = [...new Set(paths.map(folderOf))];
  const names = commits.flatMap((commit) => folders.map((folder) => `${commit}:${folder}`));
  const input = Buffer.from(names.map((name) => `${name}\0`).join(''), 'latin1');
  const args = ['cat-file', '--batch=%(objectsize)', '--buffer', '-z'];
  const answers = (await readGit(place, args, { input })).stdout.toString('latin1');
  let at = 0;
  const nextTree = (name: string): string => {
    const missing = `${name} missing\n`;
    const header = answers.startsWith(missing, at) ? missing : answers.slice(at, answers.indexOf('\n', at) + 1);
    const start = (at += header.length);
    if (header === missing) return '';
    at += Number(header) + 1;
    if (!/^\d+\n$/.test(header) || at > answers.length) throw new GitError(args, 'its answer was cut short');
    return answers.slice(start, at - 1);
  };
  const trees = new Map(names.map((name) => [name, parseTree(nextTree(name), name.indexOf(':') / 2)]));
  const versionOf = (commit: string, path: BytePath): Version =>
    versionIn(trees.get(`${commit}:${folderOf(path)}`)!, path.slice(folderOf(path).length));
  return new Map(commits.map((commit) => [commit, new Map(paths.map((path) => [path, versionOf(commit, path)]))]));
}

/** The id that git gives these bytes. */
export function blobIdOf(content: Buffer, objectFormat: string): string {
  return createHash(objectFormat).update(`blob ${content.length}\0`).update(content).digest('hex');
}

export interface FileStatus extends ChangedPath {
  /** The index no longer has it. */
  dropped: boolean;
}

/** `git status` for the named files alone. */
export async function readStatusOfFiles(checkout: GitPlace, paths: BytePath[]): Promise<FileStatus[]> {
  const format = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames', '--untracked-files=all'];
  const result = await readGit(checkout, ['--git-dir=.git', 'status', ...format, '--', ...paths.map(displayPath)]);
  if (result.stderr.includes('Permission denied')) throw new GitError(['status'], result.stderr);
  const records = recordsOf(result, '\0', 'latin1');
  const [entries] = parseStatuses(records);
  if (!entries) throw new GitError(['status'], 'its answer was cut short');
  const dropped = new Set(records.map((record) => /^1 D(?:\S+ ){7}(.*)/s.exec(record)?.[1]));
  return entries.filter(({ path }) => paths.includes(path)).map((one) => ({ ...one, dropped: dropped.has(one.path) }));
}
