import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import { type BytePath, toBytePath } from '../git/paths';
import type { Inventory } from '../inventory/inventory';
import { type Worktree, worktreeAround } from '../inventory/worktrees';
import { lstatIfPresent, realPath } from '../system/files';

function wrongFile(message: string): AgentwtError {
  return new AgentwtError('invalid_input', message, 'Name files of one worktree. They need not exist yet.');
}

/** The worktree that the files are in, and their paths in it. An edit goes through a link, so a link is followed. */
export function locateFiles(
  { repo, worktrees }: Inventory,
  folder: string,
  files: string[],
): { own: Worktree; paths: BytePath[] } {
  const located = files.map((name) => {
    const given = resolve(folder, name);
    const file = [realPath(given), join(realPath(dirname(given)), basename(given))].find((path) =>
      worktreeAround(worktrees, path),
    );
    if (!file) throw wrongFile(`${given} is in no worktree of ${repo.name}.`);
    if (lstatIfPresent(file)?.isDirectory()) throw wrongFile(`${given} is a folder.`);
    const worktree = worktreeAround(worktrees, file)!;
    if (file === worktree.path) throw wrongFile(`${given} is a folder.`);
    return { worktree, path: toBytePath(relative(worktree.path, file).replaceAll(sep, '/')) };
  });
  const own = located[0]!.worktree;
  const stray = located.find(({ worktree }) => worktree !== own);
  if (stray) throw wrongFile(`The files are in two worktrees, ${own.path} and ${stray.worktree.path}.`);
  return { own, paths: [...new Set(located.map(({ path }) => path))] };
}
