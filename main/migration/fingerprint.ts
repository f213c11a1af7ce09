import { createHash } from 'node:crypto';
import { createReadStream, readFileSync, readlinkSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { AgentwtError } from '../../shared/errors';
import type { WorktreeFingerprint } from '../../shared/migration';
import { readCheckedOut, readIndexEntries } from '../git/checkout-state';
import { readIgnored } from '../git/ignored-list';
import { type BytePath, pathOnDisk, toBytePath } from '../git/paths';
import { readCheckoutOf } from '../git/repository';
import type { ChangedPath } from '../git/status';
import { readChanges } from '../inventory/changes';
import type { Repository } from '../inventory/inventory';
import { lstatIfPresent, realPath } from '../system/files';
import { childPath, walkFolder } from '../system/walk';

const READ_AT_ONCE = 1 << 20;

const MEANINGS: Record<keyof WorktreeFingerprint, string> = {
  branch: 'the branch',
  head: 'the commit',
  index_digest: 'the index',
  staged_diff_digest: 'the staged changes',
  unstaged_diff_digest: 'the unstaged changes',
  untracked_manifest_digest: 'the untracked files',
  untracked_files: 'the number of untracked files',
  ignored_manifest_digest: 'the ignored files',
  in_progress: 'the operation in progress',
  tree_manifest_digest: 'the content of the folder',
};

function digestOf(lines: string[]): string {
  return createHash('sha256').update(lines.join('\0'), 'latin1').digest('hex');
}

async function describeEntry(file: Buffer, withContent: boolean): Promise<string> {
  const stats = lstatIfPresent(file);
  if (!stats) return 'absent';
  if (stats.isSymbolicLink()) return `link ${readlinkSync(file, 'latin1')}`;
  // A folder's size depends on the file system.
  if (!stats.isFile()) return stats.mode.toString(8);
  const hash = createHash('sha256');
  if (withContent && stats.size <= READ_AT_ONCE) hash.update(readFileSync(file));
  else if (withContent) for await (const chunk of createReadStream(file)) hash.update(chunk);
  return `${stats.mode.toString(8)} ${stats.size} ${hash.digest('hex')}`;
}

async function digestFiles(root: string, paths: BytePath[], withContent = true): Promise<string> {
  const lines: string[] = [];
  for (const [i, path] of [...paths].sort().entries()) {
    lines.push(path, await describeEntry(pathOnDisk(root, path), withContent));
    if (i % 128 === 127) await nextTurn();
  }
  return digestOf(lines);
}

/** Everything in a folder, byte for byte, but for the `.git` files, which a move rewrites. */
export async function digestTree(root: string): Promise<string> {
  const paths: BytePath[] = [];
  const start = Buffer.byteLength(root) + 1;
  await walkFolder(root, (folder, entry) => {
    if (entry.isFile() && String(entry.name) === '.git') return;
    paths.push(Buffer.from(childPath(folder, entry.name)).toString('latin1', start) as BytePath);
  });
  return digestFiles(root, paths);
}

/** Changes nothing. It throws if git does not take `path` for the worktree of `adminDir`. */
export async function takeFingerprint(repo: Repository, path: string, adminDir: string): Promise<WorktreeFingerprint> {
  const checkout = { cwd: path };
  if ((await readCheckoutOf(checkout, realPath(adminDir))) !== path) {
    const remedy = 'Check its .git file and its core.worktree setting.';
    throw new AgentwtError('not_a_worktree', `Git does not take ${path} for this worktree.`, remedy);
  }
  const [read, index, ignored, checkedOut] = await Promise.all([
    readChanges(repo, [{ path, adminDir, primary: false, exists: true }]),
    readIndexEntries(checkout),
    readIgnored(checkout),
    readCheckedOut(checkout),
  ]);
  const changes = read.get(path)!;
  if (changes instanceof Error) throw changes;
  const having = (kind: keyof ChangedPath): BytePath[] => changes.paths.flatMap((one) => (one[kind] ? one.path : []));
  const states = new Map(index.map((entry) => [entry.path, entry.state]));
  const overlooked = index.flatMap((entry) => (entry.overlooked ? entry.path : []));
  const untracked = [...having('untracked'), ...changes.nestedCheckouts];
  return {
    ...checkedOut,
    index_digest: digestOf(index.flatMap((entry) => [entry.path, entry.state])),
    staged_diff_digest: digestOf(having('staged').flatMap((staged) => [staged, states.get(staged) ?? 'deleted'])),
    unstaged_diff_digest: await digestFiles(path, [...having('unstaged'), ...having('conflicted'), ...overlooked]),
    untracked_manifest_digest: await digestFiles(path, untracked),
    untracked_files: untracked.length,
    ignored_manifest_digest: await digestFiles(path, ignored.map(toBytePath), false),
    in_progress: changes.inProgress,
  };
}

export function differencesBetween(before: WorktreeFingerprint, after: WorktreeFingerprint): string[] {
  const fields = Object.keys(MEANINGS) as (keyof WorktreeFingerprint)[];
  return fields.filter((field) => before[field] !== after[field]).map((field) => MEANINGS[field]);
}
