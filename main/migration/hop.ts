import { execFile } from 'node:child_process';
import { mkdirSync, renameSync, rmdirSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { AgentwtError, messageOf } from '../../shared/errors';
import { moveWithoutReplacing, removeEmptyParents } from '../archive/moves';
import { readGitFile } from '../git/git-dirs';
import { type Pointer, writePointers } from '../git/pointers';
import { deleteFolder } from '../system/delete-folder';
import { listFolder, lstatIfPresent } from '../system/files';
import { digestTree } from './fingerprint';
import type { Route } from './routes';

/** One move of one folder, with all that it takes to finish or reverse it after a crash. */
export interface Hop extends Route {
  adminDir: string;
  pointers: Pointer[];
  /** Only across devices. */
  copy?: {
    /** Beside `to`, until it has been compared with the original. */
    draft: string;
    /** Where the original waits for the archive. */
    original: string;
    /** The `.git` files through which a second folder would act as the worktree. */
    gitFiles: string[];
    /** So that the archive can offer to drop what is rebuildable. */
    ignored: string[];
  };
}

/** In a swap, only the `.git` file tells which worktree is where. */
function isAt({ adminDir }: Hop, folder: string): boolean {
  return basename(readGitFile(folder) ?? '') === basename(adminDir);
}

export function hasArrived(hop: Hop): boolean {
  return isAt(hop, hop.to) && !isAt(hop, hop.from);
}

export function holdsNoFile(path: string): boolean {
  const stats = lstatIfPresent(path);
  return !stats || (stats.isDirectory() && listFolder(path).every((name) => holdsNoFile(join(path, name))));
}

function removeEmptyFolders(path: string): void {
  for (const name of listFolder(path)) removeEmptyFolders(join(path, name));
  rmdirSync(path);
}

/** The folders that a departed worktree has left behind make way. Nothing else does. */
function moveInto(from: string, to: string, container: string): void {
  if (lstatIfPresent(to) && holdsNoFile(to)) removeEmptyFolders(to);
  moveWithoutReplacing(from, to);
  removeEmptyParents(from, container);
}

/** Copies the folder to its draft. The system's `cp` also keeps hard links, pipes and names that are not UTF-8. */
export async function copyToDraft(from: string, draft: string, signal?: AbortSignal): Promise<void> {
  mkdirSync(dirname(draft), { recursive: true });
  if (process.platform === 'win32') {
    return cp(from, draft, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  }
  const copying = promisify(execFile)('cp', ['-a', from, draft], { cwd: '/', signal, maxBuffer: Infinity });
  const ended = new Promise((resolve) => copying.child.on('close', resolve));
  try {
    await copying;
  } catch (error) {
    // It must have stopped writing before its draft is deleted.
    await ended;
    signal?.throwIfAborted();
    const cause = (error as { stderr?: string }).stderr?.split('\n', 1)[0] || messageOf(error);
    const remedy = `Check the free space and permissions of ${dirname(draft)}.`;
    throw new AgentwtError('copy_failed', `Cannot copy ${from}: ${cause}.`, remedy);
  }
}

/** Across devices, the draft must be complete. */
export async function advance({ from, to, copy, pointers }: Hop, container: string): Promise<void> {
  if (copy) moveInto(from, copy.original, container);
  moveInto(copy?.draft ?? from, to, container);
  await writePointers(pointers, 'after');
}

/** Turns a second folder of a worktree into plain files. */
export function disconnect(folder: string, gitFiles: string[]): void {
  for (const file of gitFiles.map((name) => join(folder, name))) {
    if (lstatIfPresent(file)) renameSync(file, `${file}.disconnected`);
  }
}

/** Reverses a hop from wherever it stopped. Returns the path of a copy that was kept, as someone had changed it. */
export async function retreat(hop: Hop, container: string): Promise<string | undefined> {
  const { from, to, copy } = hop;
  const withdrawn = `${copy?.draft}-withdrawn`;
  if (copy && lstatIfPresent(copy.original)) {
    if (hasArrived(hop)) moveInto(to, withdrawn, container);
    moveInto(copy.original, from, container);
  } else if (!copy && hasArrived(hop)) moveInto(to, from, container);
  if (isAt(hop, from)) await writePointers(hop.pointers, 'before');

  if (copy && lstatIfPresent(withdrawn)) {
    if (!isAt(hop, from) || (await digestTree(withdrawn)) !== (await digestTree(from))) {
      disconnect(withdrawn, copy.gitFiles);
      return withdrawn;
    }
    renameSync(withdrawn, copy.draft);
  }
  if (copy) await deleteFolder(copy.draft);
  removeEmptyParents(to, container);
  return undefined;
}
