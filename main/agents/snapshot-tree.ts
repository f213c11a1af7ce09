import { writeTreeWith } from '../git/named-files';
import { displayPath, pathOnDisk } from '../git/paths';
import type { ChangedPath } from '../git/status';
import type { Workbench } from '../history/workbench';
import type { Worktree } from '../inventory/worktrees';
import { lstatIfPresent } from '../system/files';

const MOST_BYTES = 64 << 20;

export function snapshotTree({ store, repo }: Workbench, worktree: Worktree, edited: ChangedPath[]): Promise<string> {
  let bytes = 0;
  for (const { path } of edited) {
    bytes += lstatIfPresent(pathOnDisk(worktree.path, path))?.size ?? 0;
    if (bytes > MOST_BYTES) throw new Error(`with ${displayPath(path)} its edits are over ${MOST_BYTES >> 20} MB`);
  }
  const paths = edited.map(({ path }) => path);
  return writeTreeWith({ cwd: worktree.path, signal: repo.signal }, worktree.head!, paths, store.folder);
}
