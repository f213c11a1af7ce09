import { readdirSync, rmdirSync, rmSync } from 'node:fs';
import { AgentwtError } from '../../shared/errors';
import { rewriteFiles, switchFiles } from '../git/branch-moves';
import { findDiffering } from '../git/hidden-edits';
import { displayPath, foldersAbove, pathOnDisk } from '../git/paths';
import { ABSENT, isSubmodule, type PathChange } from '../git/tree-diffs';
import { readProcessTable } from '../holders/processes/read-table';
import type { Changes } from '../inventory/changes';
import { type Inventory, readInventory } from '../inventory/inventory';
import type { Worktree } from '../inventory/worktrees';
import { isInside, lstatIfPresent, unlessMissing } from '../system/files';
import { findLocks, outwaitLocks, readOwnChanges } from './destination';
import { folderOfMove, type Move, readTip } from './move';
import { readDiff, readObstacles } from './obstacles';

const CLOCK_SLACK_MS = 50;

async function mayGitRunIn({ repo, worktrees }: Inventory): Promise<boolean> {
  const { folders, facts } = await readProcessTable();
  const roots = [repo.commonDir, ...worktrees.map(({ path }) => path)];
  if (!folders) return true;
  return [...folders].some(
    ([pid, folder]) => roots.some((root) => isInside(folder, root)) && facts(pid)?.name === 'git',
  );
}

/** A git that was killed leaves its locks. They go only if they are no older than the move and no git runs here. */
export async function clearOwnLocks(move: Move, startedAt: number): Promise<void> {
  const { commonDir, branch, checkout } = move;
  const inventory = await readInventory(folderOfMove(move));
  const adminDir = inventory.worktrees.find(({ path }) => path === checkout)?.adminDir;
  const own = (): string[] =>
    findLocks(commonDir, branch, adminDir).filter(
      (file) => (lstatIfPresent(file)?.mtimeMs ?? 0) >= startedAt - CLOCK_SLACK_MS,
    );
  const locks = await outwaitLocks(own);
  if (locks.length > 0 && (await mayGitRunIn(inventory))) {
    throw new AgentwtError('git_locked', `A git may still hold ${locks[0]}.`, 'Wait for it, or delete the file.');
  }
  for (const file of locks) rmSync(file, { force: true });
}

/** Git writes the files before the index. Takes back those that it wrote, and names those edited since. */
async function unwrite(checkout: string, changes: PathChange[], status: Changes): Promise<string[]> {
  const unstaged = new Set(status.paths.filter((entry) => entry.unstaged).map(({ path }) => path));
  const statsOf = ({ path }: PathChange): ReturnType<typeof lstatIfPresent> =>
    lstatIfPresent(pathOnDisk(checkout, path));
  const isFile = (change: PathChange): boolean => statsOf(change)?.isDirectory() === false;
  const touched = changes
    .filter(({ from, to }) => !isSubmodule(from) && !isSubmodule(to))
    .filter((change) => (change.from === ABSENT ? isFile(change) : unstaged.has(change.path)));
  const written = touched.filter((change) => change.to !== ABSENT && isFile(change));
  const differing = await findDiffering(checkout, new Map(written.map(({ path, to }) => [path, to])));
  const isEdited = (change: PathChange): boolean =>
    isFile(change) && statsOf(change)!.size > 0 && (change.to === ABSENT || differing.has(change.path));
  const edited = new Set(touched.filter(isEdited));
  const own = touched.filter((change) => !edited.has(change));

  for (const { path } of own.filter(({ from }) => from === ABSENT)) {
    rmSync(pathOnDisk(checkout, path));
    for (const folder of foldersAbove(path).reverse()) {
      const onDisk = pathOnDisk(checkout, folder);
      if (unlessMissing(() => readdirSync(onDisk))?.length === 0) rmdirSync(onDisk);
    }
  }
  // Writing a file would delete whatever has taken its place, or the place of a folder above it.
  const isFree = (change: PathChange): boolean =>
    !statsOf(change)?.isDirectory() && !foldersAbove(change.path).some((path) => isFile({ ...change, path }));
  const restored = own.filter((change) => change.from !== ABSENT && isFree(change));
  await rewriteFiles(
    checkout,
    restored.map(({ path }) => path),
  );
  return [...edited].map(({ path }) => displayPath(path));
}

async function readIdleChanges(inventory: Inventory, worktree: Worktree): Promise<Changes | undefined> {
  const status = await readOwnChanges(inventory, worktree);
  if (status instanceof Error) throw status;
  return status.inProgress ? undefined : status;
}

/** Brings a checkout back to its branch after a move that did not arrive. Returns what to tell the user. */
export async function rollBack(move: Move): Promise<string> {
  const { branch, before, after, checkout } = move;
  const untouched = `Nothing was changed on ${branch}.`;
  if (folderOfMove(move) !== checkout) return untouched;
  const [inventory, tip] = await Promise.all([readInventory(checkout), readTip(move)]);
  const worktree = inventory.worktrees.find(({ path }) => path === checkout);
  let status = tip && worktree?.branch === branch ? await readIdleChanges(inventory, worktree) : undefined;
  if (!status) return `${untouched} ${checkout} has been used since, and was left as it is.`;

  const changes = await readDiff(inventory.repo, before, after);
  const paths = new Set(changes.map(({ path }) => path));
  // From here on, a file that looks like the result could be somebody's own doing.
  if ((await readDiff(inventory.repo, before, tip!)).some(({ path }) => paths.has(path))) return untouched;
  const wasHalfWay = status.paths.some(({ path, staged }) => staged && paths.has(path));
  if (wasHalfWay) {
    const leftStaged = `${branch} has not moved, but ${checkout} has the result staged, with edits on top. It was left as it is.`;
    // Git would write over an ignored file that has been put where the move deleted one.
    if ((await readObstacles(checkout, await readDiff(inventory.repo, after, before))).length > 0) return leftStaged;
    try {
      await switchFiles(checkout, after, before);
    } catch (error) {
      if (findLocks(move.commonDir, branch, worktree!.adminDir).some((file) => file.endsWith('index.lock')))
        throw error;
      return leftStaged;
    }
    status = (await readIdleChanges(inventory, worktree!)) ?? status;
  }
  const edited = await unwrite(checkout, changes, status);
  if (edited.length > 0) return `${untouched} Check ${edited.join(', ')} in ${checkout}: edited since, and left alone.`;
  return wasHalfWay ? `The files had moved without ${branch}, and were put back.` : untouched;
}
