import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { AgentwtError } from '../../shared/errors';
import { placeOf } from '../git/common-dir';
import { gitDirAt, lockOf } from '../git/git-dirs';
import { CORES } from '../git/run';
import { addWorktree, completeCheckout, dropUnusedBranch, isUntouched } from '../git/worktree-add';
import { listLinks } from '../sets/links';
import { type StoredRecord, writeRecord } from '../sets/record';
import { deleteFolder, deleteIfEmpty } from '../system/delete-folder';
import { isInside, listFolder, lstatIfPresent, realPath } from '../system/files';
import type { Origin } from './start-point';

/** One worktree to make. It is journalled as it is. */
export interface Addition extends Origin {
  label: string;
  commonDir: string;
  /** A real path. */
  path: string;
  branch: string;
  /** Absent in a set that has no trusted record. */
  record?: StoredRecord;
}

/** Worktrees that are made all or none, each listed after the one that holds it. */
export interface Creation {
  additions: Addition[];
  /** The outermost folder that did not exist. A rollback removes empty folders up to it. */
  top: string;
  /** The folder of the set, if it is new. */
  set?: string;
}

export function firstMissing(path: string): string {
  return lstatIfPresent(dirname(path)) ? path : firstMissing(dirname(path));
}

function record({ record: stored, start }: Addition, adminDir: string): void {
  if (stored) writeRecord(adminDir, { ...stored, from: start?.name });
}

function adminDirOf({ commonDir, path }: Addition): string | undefined {
  if (!lstatIfPresent(join(commonDir, 'worktrees'))?.isDirectory()) return undefined;
  return listLinks(commonDir).find((link) => link.path === path)?.adminDir;
}

/** The folder is ours once this returns. An outer member may have left it empty, as for a submodule. */
function claim(path: string, isNested: boolean): void {
  if (realPath(path) !== path) throw new AgentwtError('path_escape', `A link diverts ${path}.`, 'Remove the link.');
  if (isNested) deleteIfEmpty(path);
  if (lstatIfPresent(path)) throw new AgentwtError('destination_conflict', `${path} is taken.`, 'Move that away.');
  mkdirSync(dirname(path), { recursive: true });
  mkdirSync(path);
}

async function discard(addition: Addition, { top }: Creation): Promise<void> {
  const { commonDir, path, branch, start } = addition;
  const adminDir = adminDirOf(addition);
  // An index without a folder means a finished worktree that has been moved, which recovery keeps.
  if (adminDir) rmSync(join(adminDir, 'index'), { force: true });
  await deleteFolder(path);
  if (adminDir) await deleteFolder(adminDir);
  deleteIfEmpty(join(commonDir, 'worktrees'));
  if (start && lstatIfPresent(commonDir)) await dropUnusedBranch(placeOf(commonDir), branch, start.commit);
  for (let parent = dirname(path); isInside(parent, top) && deleteIfEmpty(parent);) parent = dirname(parent);
}

/** Makes the worktrees side by side, each with its record. If one fails, it takes back all that it made. */
export async function addAll(creation: Creation, onAdded: () => void, signal?: AbortSignal): Promise<void> {
  const inTurn = pLimit(CORES + 2);
  const claimed: Addition[] = [];
  const adding = new Map<string, Promise<void>>();
  const failures: unknown[] = [];

  const add = async (addition: Addition, isNested: boolean): Promise<void> => {
    if (failures.length > 0) return;
    const { commonDir, path, branch, start } = addition;
    signal?.throwIfAborted();
    claim(path, isNested);
    claimed.push(addition);
    await addWorktree(placeOf(commonDir), path, branch, start);
    record(addition, gitDirAt(path)!);
    onAdded();
  };
  for (const addition of creation.additions) {
    const outer = [...adding].filter(([path]) => isInside(addition.path, path)).map(([, done]) => done);
    const attempt = (): Promise<void> => add(addition, outer.length > 0).catch((error) => void failures.push(error));
    adding.set(
      addition.path,
      Promise.all(outer).then(() => inTurn(attempt)),
    );
  }
  await Promise.all(adding.values());
  if (failures.length === 0) return;
  for (const addition of claimed.reverse()) await discard(addition, creation);
  throw failures[0];
}

/** Brings a checkout that git was killed in to an end. False if git had not reached the checkout. */
async function complete({ path }: Addition, adminDir: string | undefined): Promise<boolean> {
  if (!adminDir) return false;
  const hasIndex = lstatIfPresent(join(adminDir, 'index')) !== undefined;
  if (!lstatIfPresent(join(path, '.git'))) return hasIndex;
  if (!hasIndex && listFolder(path).length === 1) return false;
  if (!hasIndex) {
    rmSync(join(adminDir, 'index.lock'), { force: true });
    await completeCheckout({ cwd: path });
  }
  // Git holds this lock until its checkout is done.
  if (!hasIndex || lockOf(adminDir) === 'initializing') rmSync(join(adminDir, 'locked'), { force: true });
  return true;
}

/**
 * After a crash: finishes if every worktree is there, and otherwise takes back those that nobody has used since.
 * Returns those that stay, each with its record.
 */
export async function settleCreation(creation: Creation): Promise<Addition[]> {
  const made = new Set<Addition>();
  for (const addition of creation.additions) if (await complete(addition, adminDirOf(addition))) made.add(addition);
  const isWhole = made.size === creation.additions.length;
  for (const addition of isWhole ? [] : [...creation.additions].reverse()) {
    const { path, commit } = addition;
    const isUnused = made.has(addition)
      ? lstatIfPresent(join(path, '.git')) && (await isUntouched({ cwd: path }, commit))
      : listFolder(path).every((name) => name === '.git' && lstatIfPresent(join(path, name))?.isFile());
    if (!isUnused || lstatIfPresent(path)?.isDirectory() === false) continue;
    await discard(addition, creation);
    made.delete(addition);
  }
  for (const addition of made) record(addition, adminDirOf(addition)!);
  return [...made];
}
