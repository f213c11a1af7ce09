import { constants } from 'node:fs';
import { copyFile, lstat, mkdir, readlink, symlink } from 'node:fs/promises';
import { dirname, join, posix, resolve } from 'node:path';
import pLimit from 'p-limit';
import { AgentwtError } from '../../shared/errors';
import { keepIgnored, listUntrackedMatching } from '../git/untracked';
import { type BytePath, displayPath, isFreePath, pathOnDisk } from '../git/paths';
import { isInside, readTextIfPresent } from '../system/files';

export const INCLUDE_FILE = '.worktreeinclude';

const inTurn = pLimit(8);

/** Whether a checkout has a `.worktreeinclude` that says anything. It throws if git would misread the file. */
export function hasIncludePatterns(source: string): boolean {
  const file = join(source, INCLUDE_FILE);
  const patterns = readTextIfPresent(file) ?? '';
  if (!/\0|\r(?!\n|$)/.test(patterns)) return patterns.trim() !== '';
  throw new AgentwtError(
    'include_unreadable',
    `${file} is not UTF-8 text with LF or CRLF line ends, so git cannot read its patterns.`,
    'Save it as UTF-8.',
  );
}

/** The ignored files of the checkout `source` that its `.worktreeinclude` matches. Without one, it starts no git. */
async function listIncludedFiles(source: string, signal?: AbortSignal): Promise<BytePath[]> {
  if (!hasIncludePatterns(source)) return [];
  const place = { cwd: source, signal };
  return keepIgnored(place, await listUntrackedMatching(place, join(source, INCLUDE_FILE)));
}

function parentOf(path: BytePath): BytePath {
  return posix.dirname(path) as BytePath;
}

async function copyEntry(source: string, destination: string, path: BytePath): Promise<void> {
  const [from, to] = [pathOnDisk(source, path), pathOnDisk(destination, path)];
  await mkdir(pathOnDisk(destination, parentOf(path)), { recursive: true });
  if (!(await lstat(from)).isSymbolicLink()) {
    return copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  }
  const target = await readlink(from);
  const reached = resolve(source, dirname(displayPath(path)), target);
  // A relative link that leaves the checkout would lead somewhere else from the new place.
  await symlink(isInside(reached, source) ? target : reached, to);
}

/**
 * Copies the included files of `source` into a new checkout, by clone where the file system can, and names them.
 * It replaces nothing, and leaves out a file that the new checkout does not ignore: a secret could be committed there.
 */
export async function copyIncludedFiles(source: string, destination: string, signal?: AbortSignal): Promise<string[]> {
  const free = (await listIncludedFiles(source, signal)).filter((path) => isFreePath(destination, path));
  const paths = await keepIgnored({ cwd: destination, signal }, free);
  const copies = await Promise.allSettled(
    paths.map((path) =>
      inTurn(() => {
        signal?.throwIfAborted();
        return copyEntry(source, destination, path);
      }),
    ),
  );
  for (const copy of copies) if (copy.status === 'rejected') throw copy.reason;
  return paths.map(displayPath);
}
