import { join } from 'node:path';
import { messageOf } from '../../shared/errors';
import type { RowDirty } from '../../shared/status';
import type { DirtyState } from '../../shared/topology';
import { MOST_CHECKOUTS_AT_ONCE } from '../git/each-checkout';
import { type BytePath, displayPath, pathOnDisk } from '../git/paths';
import { refExists } from '../git/refs';
import { CORES, type GitPlace } from '../git/run';
import { type ChangedPath, readStatuses, readUntracked } from '../git/status';
import { listFolder, lstatIfPresent } from '../system/files';
import { withScratchFolder } from '../system/scratch';
import type { Repository } from './inventory';
import { isReadable, type Worktree } from './worktrees';

/** The uncommitted work that `git status` sees in one worktree. */
export interface Changes {
  /** Files, never folders. Untracked noise is included. */
  paths: ChangedPath[];
  /** Untracked folders that hold a checkout of their own, each ending with `/`. */
  nestedCheckouts: BytePath[];
  inProgress?: string;
}

/** By worktree path. An error is why it is unknown; a worktree that is missing or faulty has no entry. */
export type ChangesByWorktree = Map<string, Changes | Error>;

const OPERATION_MARKERS = Object.entries({
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick',
  BISECT_LOG: 'bisect',
});

async function readOperation(checkout: GitPlace, adminDir: string): Promise<string | undefined> {
  const names = new Set(listFolder(adminDir));
  // Reftable keeps these two in its tables, and leaves only the message on disk.
  if (names.has('reftable') && names.has('MERGE_MSG')) {
    for (const ref of ['CHERRY_PICK_HEAD', 'REVERT_HEAD']) if (await refExists(checkout, ref)) names.add(ref);
  }
  return OPERATION_MARKERS.find(([marker]) => names.has(marker))?.[1];
}

async function complete(checkout: GitPlace, adminDir: string, status: ChangedPath[]): Promise<Changes> {
  const inProgress = await readOperation(checkout, adminDir);
  // The short listing can use git's untracked cache, so the full one is asked for only where it differs.
  // It also says nothing of a folder that has taken a tracked file's place.
  const isFolder = ({ path, deleted }: ChangedPath): boolean | undefined =>
    deleted ? lstatIfPresent(pathOnDisk(checkout.cwd, path))?.isDirectory() : path.endsWith('/');
  if (!status.some(isFolder)) return { paths: status, nestedCheckouts: [], inProgress };
  const untracked = await readUntracked(checkout);
  const files = untracked.filter((path) => !path.endsWith('/')).map((path) => ({ path, untracked: true }));
  return {
    paths: [...status.filter((entry) => !entry.untracked), ...files],
    nestedCheckouts: untracked.filter((path) => path.endsWith('/')),
    inProgress,
  };
}

/** One `git status` for each readable worktree. A failure spoils only its own worktree. */
export function readChanges(repo: Repository, worktrees: Worktree[]): Promise<ChangesByWorktree> {
  return withScratchFolder(async (scratch) => {
    // Git LFS stores what it cleans, even during a status.
    const place = { cwd: repo.commonDir, signal: repo.signal, overrides: [`lfs.storage=${join(scratch, 'lfs')}`] };
    const readable = worktrees.filter(isReadable);
    const changes: ChangesByWorktree = new Map();

    const readBatch = async (batch: typeof readable): Promise<void> => {
      try {
        const statuses = await readStatuses(
          place,
          batch.map(({ path }) => path),
        );
        await Promise.all(
          batch.map(async ({ path, adminDir }, i) => {
            changes.set(path, await complete({ ...place, cwd: path }, adminDir, statuses[i]!));
          }),
        );
      } catch (error) {
        repo.signal?.throwIfAborted();
        if (batch.length > 1) await Promise.all(batch.map((worktree) => readBatch([worktree])));
        else
          changes.set(batch[0]!.path, new Error(`Cannot read the changes in ${batch[0]!.path}: ${messageOf(error)}`));
      }
    };

    const batchCount = Math.min(readable.length, Math.max(CORES, Math.ceil(readable.length / MOST_CHECKOUTS_AT_ONCE)));
    await Promise.all(
      Array.from({ length: batchCount }, (_, batch) =>
        readBatch(readable.filter((_tree, i) => i % batchCount === batch)),
      ),
    );
    return changes;
  });
}

/** A name on the noise list matches at any depth; with a trailing `/` it matches a folder only. */
export function isNoise({ path, untracked }: ChangedPath, noise: string[]): boolean {
  if (!untracked) return false;
  const rooted = `/${displayPath(path)}`;
  return noise.some((name) => (name.endsWith('/') ? rooted.includes(`/${name}`) : `${rooted}/`.includes(`/${name}/`)));
}

/** The changed paths that count as work. */
export function withoutNoise(changes: Changes, noise: string[]): ChangedPath[] {
  return changes.paths.filter((entry) => !isNoise(entry, noise));
}

export function countChanges(paths: ChangedPath[], inProgress?: string): DirtyState {
  const counted = (kind: keyof ChangedPath): number => paths.filter((entry) => entry[kind]).length;
  return {
    staged: counted('staged'),
    unstaged: counted('unstaged'),
    untracked: counted('untracked'),
    conflicted: counted('conflicted'),
    clean: paths.length === 0,
    ...(inProgress && { in_progress: inProgress }),
  };
}

export function countWork(changes: Changes, noise: string[]): RowDirty {
  const work = withoutNoise(changes, noise);
  return { ...countChanges(work, changes.inProgress), noise: changes.paths.length - work.length };
}
