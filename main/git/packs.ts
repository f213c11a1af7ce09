import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { changeGit, type GitPlace, readGit, recordsOf } from './run';

interface PackRequest {
  /** The object folder that gets the pack. */
  into: string;
  /** Further object folders to read from. */
  from: string[];
  tips: string[];
  /** What these reach is left out. */
  except: string[];
  /** A partial clone lacks objects by design. */
  partial: boolean;
}

function asLines(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

function alternatesOf(folders: string[]): Record<string, string> {
  const quoted = folders.map((folder) => `"${folder.replace(/["\\]/g, '\\$&')}"`);
  return { GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted.join(delimiter) };
}

export function isPartialClone(config: Map<string, string>): boolean {
  return [...config.keys()].some((key) => key === 'extensions.partialclone' || /^remote\..+\.promisor$/.test(key));
}

/** Writes everything that `tips` reach into one pack, or into none if that is nothing. It fails if an object is missing. */
export async function writePack(repo: GitPlace, { into, from, tips, except, partial }: PackRequest): Promise<void> {
  if (tips.length === 0) return;
  mkdirSync(join(into, 'pack'), { recursive: true });
  const env = {
    GIT_OBJECT_DIRECTORY: into,
    GIT_NO_LAZY_FETCH: '1',
    GIT_NO_REPLACE_OBJECTS: '1',
    ...alternatesOf(from),
  };
  const options = ['--revs', '--quiet', '--non-empty', '--delta-base-offset', '--compression=1'];
  await changeGit(
    { ...repo, env: { ...repo.env, ...env }, overrides: ['pack.packSizeLimit=0'] },
    ['pack-objects', ...options, ...(partial ? ['--missing=allow-any'] : []), join(into, 'pack', 'pack')],
    { input: asLines([...tips, ...except.map((oid) => `^${oid}`)]) },
  );
}

/** Those of `oids` that the repository has. */
export async function keepExisting(repo: GitPlace, oids: string[]): Promise<string[]> {
  if (oids.length === 0) return [];
  const result = await readGit(repo, ['cat-file', '--batch-check=%(objectname)', '--buffer'], {
    input: asLines(oids),
    accept: [0, 128],
  });
  const answers = recordsOf(result, '\n');
  // In a partial clone git dies at a missing object, as it may not fetch it.
  const rest = result.code === 0 ? [] : await keepExisting(repo, oids.slice(answers.length + 1));
  return [...answers.filter((line) => !line.endsWith(' missing')), ...rest];
}

/** Whether nothing is missing between `tip` and `except`. */
export async function isWhole(repo: GitPlace, tip: string, except: string[]): Promise<boolean> {
  const input = asLines([tip, ...except.map((oid) => `^${oid}`)]);
  return (await readGit(repo, ['rev-list', '--objects', '--quiet', '--stdin'], { input, accept: 'any' })).code === 0;
}

/** What a worktree's index needs beyond `head`: staged and conflicted blobs, resolved conflicts and cached trees. */
export async function readIndexObjects(adminDir: GitPlace, head: string | undefined): Promise<string[]> {
  const options = ['--single-worktree', '--objects', '--no-object-names', '--missing=allow-any', '--indexed-objects'];
  return recordsOf(await readGit(adminDir, ['rev-list', ...options, ...(head ? [`^${head}^{tree}`] : [])]), '\n');
}

/** What a reftable worktree's own refs and HEAD reflog point at. With files, these can be read from the admin dir. */
export async function readWorktreeTips(adminDir: GitPlace): Promise<string[]> {
  const refs = ['for-each-ref', '--format=%(objectname)', 'refs/worktree', 'refs/bisect', 'refs/rewritten'];
  const roots = ['rev-list', '--no-walk', '--ignore-missing', 'ORIG_HEAD', 'HEAD', '--'];
  const reflog = ['log', '--walk-reflogs', '--format=%H', '--ignore-missing', 'HEAD', '--'];
  const results = await Promise.all([refs, roots, reflog].map((args) => readGit(adminDir, args)));
  return results.flatMap((result) => recordsOf(result, '\n'));
}

/** Whether a submodule's repository has commits that none of its remotes or tags is known to have. */
export async function hasUnpushedCommits(gitDir: string): Promise<boolean> {
  const place = { cwd: gitDir, env: { GIT_DIR: gitDir, GIT_WORK_TREE: gitDir } };
  const args = ['rev-list', '-1', '--ignore-missing', 'HEAD', '--branches', '--not', '--remotes', '--tags', '--'];
  return (await readGit(place, args)).stdout.length > 0;
}
