import { readlinkSync } from 'node:fs';
import { relative } from 'node:path';
import pLimit from 'p-limit';
import { watchForMounts } from '../system/mounts';
import { childPath, walkFolder } from '../system/walk';

/** What in a worktree's folder depends on where the folder is. Paths are relative to it. */
export interface Contents {
  /** Folders with a `.git` file: the worktree itself, its submodules and nested worktrees. */
  checkouts: string[];
  /** Folders with a `.git` folder. */
  repositories: string[];
  links: { path: string; target: string }[];
  mounts: string[];
  unreadable: string[];
}

// A walk keeps the thread busy, so several at once only stall it for longer.
const oneAtATime = pLimit(1);

export function readContents(root: string, signal?: AbortSignal): Promise<Contents> {
  return oneAtATime(walkContents, root, signal);
}

async function walkContents(root: string, signal?: AbortSignal): Promise<Contents> {
  const own = (path: string | Buffer): string => relative(root, String(path));
  const contents: Contents = { checkouts: [], repositories: [], links: [], mounts: [], unreadable: [] };
  const mounts = watchForMounts(root);
  await walkFolder(
    root,
    (folder, entry) => {
      if (entry.isSymbolicLink()) {
        const path = childPath(folder, entry.name);
        contents.links.push({ path: own(path), target: readlinkSync(path) });
      } else if (String(entry.name) === '.git') {
        (entry.isDirectory() ? contents.repositories : contents.checkouts).push(own(folder));
      }
    },
    { signal, enter: (folder) => !mounts.isMount(folder), onError: (folder) => contents.unreadable.push(own(folder)) },
  );
  return { ...contents, mounts: mounts.found.map(own) };
}
