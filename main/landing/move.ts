import { join } from 'node:path';
import type { Refusal } from '../../shared/operations';
import { isAncestor } from '../git/ancestry';
import { fastForward, swapBranch, switchFiles } from '../git/branch-moves';
import { readBranchHead } from '../git/branch-state';
import { placeOf } from '../git/common-dir';
import { readInventory } from '../inventory/inventory';
import { lstatIfPresent } from '../system/files';
import { type Destination, readDestination } from './destination';
import { readDiff, readObstacles } from './obstacles';
import { refusals, refuse } from './refusals';

/** The kind of every step that moves a branch. */
export const BRANCH_MOVE = 'branch-move';

export interface Move {
  commonDir: string;
  branch: string;
  before: string;
  after: string;
  /** The worktree whose files move with the branch. */
  checkout?: string;
  /** An undo, which is no fast-forward. */
  backwards?: boolean;
  /** Where the branch's upstream was. Commits that it had then do not stand in the way of an undo. */
  upstream?: string;
  /** When git was let loose on it, in milliseconds since the epoch. Absent while an undo is still archiving. */
  startedAt?: number;
  /** The archive entry that keeps what an undo takes back. */
  archiveId?: string;
}

/** With a separate git dir, only the checkout itself leads to the checkout. */
export function folderOfMove({ checkout, commonDir }: Move): string {
  return checkout && lstatIfPresent(join(checkout, '.git')) ? checkout : commonDir;
}

/** Judges a move on fresh state, at the last moment. `folder` is any folder of the repository. */
export async function prepareMove(
  folder: string,
  { branch, before, after, backwards }: Pick<Move, 'branch' | 'before' | 'after' | 'backwards'>,
): Promise<{ move: Move; destination: Destination; refusals: Refusal[] }> {
  const [inventory, changes] = await Promise.all([readInventory(folder), readDiff({ cwd: folder }, before, after)]);
  const destination = await readDestination(inventory, branch);
  const { commonDir } = inventory.repo;
  const [checkout, upstream] = [destination.checkout?.path, destination.upstream?.head];
  const standing = destination.head === before ? destination.refusals : [refusals.branchMoved(branch)];
  return {
    move: { commonDir, branch, before, after, checkout, backwards, upstream, startedAt: Date.now() },
    destination,
    refusals: standing.length > 0 ? standing : await readObstacles(checkout, changes),
  };
}

export function readTip({ commonDir, branch }: Pick<Move, 'commonDir' | 'branch'>): Promise<string | undefined> {
  return readBranchHead(placeOf(commonDir), branch);
}

/** Someone, or a hook, may have committed on top already. */
export async function hasArrived(move: Move): Promise<boolean> {
  const tip = await readTip(move);
  if (!tip || tip === move.before) return false;
  const repo = placeOf(move.commonDir);
  return move.backwards ? !(await isAncestor(repo, move.before, tip)) : isAncestor(repo, move.after, tip);
}

/** The files move first and the branch last. Returns what hooks printed. */
export async function carryOutMove(move: Move, reason: string): Promise<string> {
  const { commonDir, branch, before, after, checkout, backwards } = move;
  if (checkout && !backwards) {
    const output = await fastForward(checkout, branch, after, reason);
    if (!(await hasArrived(move))) refuse(refusals.branchMoved(branch));
    return output;
  }
  if (checkout) await switchFiles(checkout, before, after);
  await swapBranch(checkout ? { cwd: checkout } : placeOf(commonDir), branch, move, reason);
  return '';
}
