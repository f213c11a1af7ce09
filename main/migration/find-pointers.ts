import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { type Pointer, readPointer } from '../git/pointers';
import { isInside, listFolder, lstatIfPresent } from '../system/files';
import { resolvedPath } from '../topology/layout';
import type { Contents } from './contents';
import type { Route } from './routes';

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
  const trace = async (kind: Pointer['kind'], file: string): Promise<string | undefined> => {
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
  const traceSettings = async (gitDir: string, keys: Pointer['kind'][]): Promise<void> => {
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
