import type { Stats } from 'node:fs';
import { join } from 'node:path';
import type { RowOrder } from '../../shared/order';
import { readMergeHead } from '../git/git-dirs';
import { type BytePath, foldersAbove, pathOnDisk } from '../git/paths';
import { writeSnapshotTree } from '../git/snapshot-tree';
import type { Workbench } from '../history/workbench';
import { type Changes, withoutNoise } from '../inventory/changes';
import { digest } from '../system/cache';
import { lstatIfPresent } from '../system/files';
import { once } from '../system/once';
import { flaggedPathsOf } from './flagged';

/** A worktree's files as a git tree. It is for predicting merges, and is no archive. */
export interface Snapshot {
  tree: string;
  state: NonNullable<RowOrder['snapshot']>;
  /** The commit that an unfinished merge brings in. */
  merging?: string;
  /** Makes sure that the tree is in the scratch store: its id may have come from the cache. */
  write(): Promise<void>;
}

/** The files changed between a snapshot's id being recalled and its tree being written. */
export class SnapshotOutdated extends Error {}

export const SNAPSHOT_LIMITS = { fileBytes: 32 * 2 ** 20, totalBytes: 128 * 2 ** 20, files: 20_000 };
// On a coarse clock, a file this young can change again and keep its times.
const SETTLING_MS = 2000;

const STAGING_SETTINGS = ['core.autocrlf', 'core.eol', 'core.filemode', 'core.symlinks', 'core.attributesfile'];

interface File {
  path: BytePath;
  stats?: Stats;
}

function stampOf(stats: Stats | undefined): number[] {
  return stats ? [stats.ino, stats.mode, stats.size, stats.mtimeMs, stats.ctimeMs] : [];
}

/** Tracked files come first and then the smallest, so that a heap of build output never displaces an edit. */
function withinLimits(tracked: File[], untracked: File[]): File[] {
  const sizeOf = ({ stats }: File): number => stats?.size ?? 0;
  const bySize = (files: File[]): File[] => [...files].sort((a, b) => sizeOf(a) - sizeOf(b));
  let room = SNAPSHOT_LIMITS.totalBytes;
  return [...bySize(tracked), ...bySize(untracked)]
    .filter((file) => sizeOf(file) <= Math.min(SNAPSHOT_LIMITS.fileBytes, room) && (room -= sizeOf(file)) >= 0)
    .slice(0, SNAPSHOT_LIMITS.files);
}

/** Git refuses a path below a folder that is now a link or a file. Adding that one replaces them all. */
function reachable(files: File[]): BytePath[] {
  const leaves = new Set(files.filter(({ stats }) => stats && !stats.isDirectory()).map(({ path }) => path));
  return files
    .map(({ path }) => path)
    .filter((path) => !foldersAbove(path).some((folder) => leaves.has(folder)))
    .sort();
}

/** Snapshots a dirty worktree: untracked files and edits hidden from status too, but no noise. */
export async function takeSnapshot(
  bench: Workbench,
  { path: checkout, adminDir }: { path: string; adminDir: string },
  changes: Changes,
  { noise, recall = true }: { noise: string[]; recall?: boolean },
): Promise<Snapshot> {
  const index = stampOf(lstatIfPresent(join(adminDir, 'index')));
  const look = ({ path }: { path: BytePath }): File => ({ path, stats: lstatIfPresent(pathOnDisk(checkout, path)) });
  const work = withoutNoise(changes, noise);
  const tracked = work.filter(({ unstaged, conflicted }) => unstaged || conflicted).map(look);
  const untracked = work.filter((entry) => entry.untracked);
  const taken = withinLimits(tracked, untracked.slice(0, SNAPSHOT_LIMITS.files * 5).map(look));
  const hidden = (await flaggedPathsOf(bench, checkout, index))
    .map((entry) => ({ ...entry, ...look(entry) }))
    .filter(({ stats, skipWorktree }) => (stats ? stats.size <= SNAPSHOT_LIMITS.fileBytes : !skipWorktree));
  const files = [...taken, ...hidden];

  const source = { checkout, adminDir, commonDir: bench.repo.commonDir };
  const writeTree = once(() => writeSnapshotTree(source, bench.store, reachable(files), hidden));

  const table = bench.cache.table<string>('snapshots');
  const key = digest(
    checkout,
    index,
    STAGING_SETTINGS.map((name) => bench.repo.config.get(name)),
    stampOf(lstatIfPresent(join(source.commonDir, 'info', 'attributes'))),
    files.map(({ path, stats }) => [path, stampOf(stats)]),
  );
  // A folder here may be a submodule, whose commit can change while its times do not.
  const isSettled = files.every(
    ({ stats }) => !stats || (!stats.isDirectory() && Date.now() - stats.ctimeMs > SETTLING_MS),
  );
  const tree = (recall && table.get(key)) || (await writeTree());
  if (isSettled) table.set(key, tree);

  const isWhole = taken.length === tracked.length + untracked.length;
  return {
    tree,
    state: !isWhole ? 'partial' : work.some(({ conflicted }) => conflicted) ? 'conflicted' : 'whole',
    merging: changes.inProgress === 'merge' ? readMergeHead(adminDir) : undefined,
    async write() {
      if ((await writeTree()) !== tree) throw new SnapshotOutdated(`${checkout} changed while it was read`);
    },
  };
}
