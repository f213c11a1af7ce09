import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { readFileValues, setFileValue } from '../git/config-values';
import { isInside, listFolder, lstatIfPresent, readTextIfPresent } from '../system/files';
import { resolvedPath } from '../topology/layout';
import type { Contents } from './contents';
import type { Route } from './routes';

// `git worktree move` refuses submodules, and `git worktree repair` rewrites the `.git` file at every registered
// path, even another repository's. So the few paths that tie a folder to its git dir are rewritten here.

type Kind = 'git_file' | 'registration' | 'core.worktree' | 'core.hooksPath';

interface Written {
  file: string;
  /** Absent: the file does not exist. */
  value?: string;
}

export interface Pointer {
  kind: Kind;
  before: Written;
  after: Written;
}

const PREFIXES: Partial<Record<Kind, string>> = { git_file: 'gitdir: ', registration: '' };

function readLine(file: string, prefix: string): string | undefined {
  const text = lstatIfPresent(file)?.isFile() ? readTextIfPresent(file) : undefined;
  return text?.startsWith(prefix) ? text.slice(prefix.length).replace(/[\r\n]+$/, '') : undefined;
}

/** The git dir that a folder's `.git` file names, as it is written there. */
export function readGitFile(folder: string): string | undefined {
  return readLine(join(folder, '.git'), 'gitdir: ');
}

/** The folder that an admin dir is registered to. */
export function readRegisteredPath(adminDir: string): string | undefined {
  const gitFile = readLine(join(adminDir, 'gitdir'), '');
  return gitFile && dirname(resolve(adminDir, gitFile));
}

export async function readPointer(kind: Kind, file: string): Promise<string | undefined> {
  const prefix = PREFIXES[kind];
  if (prefix !== undefined) return readLine(file, prefix);
  const isMentioned = new RegExp(`${kind.slice('core.'.length)}\\s*=`, 'i').test(readLine(file, '') ?? '');
  return isMentioned ? (await readFileValues(file, kind)).at(-1) : undefined;
}

/** Gives each pointer its value from before or after the move. It is safe to repeat. */
export async function writePointers(pointers: Pointer[], side: 'before' | 'after'): Promise<void> {
  for (const { kind, [side]: written } of pointers) {
    const { file, value } = written;
    const draft = `${file}.agentwt-new`;
    if (lstatIfPresent(draft)) rmSync(draft);
    if ((await readPointer(kind, file)) === value) continue;
    if (value === undefined) rmSync(file);
    else if (PREFIXES[kind] === undefined) await setFileValue(file, kind, value);
    else {
      writeFileSync(draft, `${PREFIXES[kind]}${value}\n`);
      renameSync(draft, file);
    }
  }
}

/** Where a path is after the first of `moves` that holds it. */
export function follow(path: string, moves: Route[]): string {
  const move = moves.find(({ from }) => isInside(path, from));
  return move ? join(move.to, relative(move.from, path)) : path;
}

/**
 * The pointers that have to change for the worktree at `root` when `moves` are made, or have been `moved` already.
 * Each stays relative or absolute, as it was.
 */
export async function findPointers(
  root: string,
  moves: Route[],
  contents: Contents,
  { moved = false } = {},
): Promise<Pointer[]> {
  const onDisk = (path: string): string => (moved ? follow(path, moves) : path);
  const pointers = new Map<string, Pointer>();

  /** Takes and returns paths from before the move. */
  const trace = async (kind: Kind, file: string): Promise<string | undefined> => {
    const value = await readPointer(kind, onDisk(file));
    if (!value || (kind === 'core.hooksPath' && !isAbsolute(value))) return undefined;
    const named = resolve(dirname(file), value);
    const target = follow(named, moves) === named ? resolvedPath(named) : named;
    if (!lstatIfPresent(onDisk(target))) return undefined;
    const [newFile, newTarget] = [follow(file, moves), follow(target, moves)];
    const now = resolve(dirname(newFile), value);
    if (now !== newTarget && (newTarget !== target || now !== named)) {
      const after = { file: newFile, value: isAbsolute(value) ? newTarget : relative(dirname(newFile), newTarget) };
      pointers.set(`${kind} ${file}`, { kind, before: { file: onDisk(file), value }, after });
    }
    return target;
  };
  const traceSettings = async (gitDir: string, keys: Kind[]): Promise<void> => {
    for (const name of ['config', 'config.worktree']) for (const key of keys) await trace(key, join(gitDir, name));
  };

  for (const checkout of contents.checkouts) {
    const gitDir = await trace('git_file', join(root, checkout, '.git'));
    if (!gitDir) continue;
    await trace('registration', join(gitDir, 'gitdir'));
    // The worktree's own hooks path has outcomes of its own to report.
    await traceSettings(gitDir, checkout ? ['core.worktree', 'core.hooksPath'] : ['core.worktree']);
  }
  for (const repository of contents.repositories) {
    const gitDir = join(root, repository, '.git');
    await traceSettings(gitDir, ['core.worktree', 'core.hooksPath']);
    for (const id of listFolder(onDisk(join(gitDir, 'worktrees')))) {
      const gitFile = await trace('registration', join(gitDir, 'worktrees', id, 'gitdir'));
      if (gitFile) await trace('git_file', gitFile);
    }
  }
  return [...pointers.values()];
}
