import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AgentwtError } from '../../shared/errors';
import type { Refusal } from '../../shared/operations';
import { findMergeBase } from '../git/ancestry';
import { displayPath } from '../git/paths';
import { LOCAL_PREFIX, type Ref } from '../git/refs';
import type { GitPlace } from '../git/run';
import { usersOfBranch } from '../inventory/branch-use';
import { type Changes, readChanges } from '../inventory/changes';
import type { Inventory } from '../inventory/inventory';
import { isReadable, type Worktree } from '../inventory/worktrees';
import { lstatIfPresent } from '../system/files';
import { findMovedUnder } from './moved-under';
import { refusals } from './refusals';

/** A local branch that is about to move. */
export interface Destination {
  inventory: Inventory;
  branch: string;
  head: string;
  upstream?: Ref;
  /** The worktree whose files move with it. */
  checkout?: Worktree & { adminDir: string };
  /** Where its attributes, configuration and identity hold. */
  place: GitPlace;
  /** Why it cannot move now, whatever the result. */
  refusals: Refusal[];
}

const LOCK_PATIENCE_MS = 600;

/** Its checkout, if what is on the disk there is the branch's head, so that it can be searched for obstacles. */
export function levelCheckoutOf(destination: Destination): string | undefined {
  return destination.refusals.length === 0 ? destination.checkout?.path : undefined;
}

export function worktreesHolding({ worktrees }: Inventory, branch: string): Worktree[] {
  return worktrees.filter((worktree) => usersOfBranch([worktree], branch).length > 0);
}

/** The lock files that exist now, of those that moving the branch takes. */
export function findLocks(commonDir: string, branch: string, adminDir?: string): string[] {
  const tables = 'reftable/tables.list.lock';
  const shared = [`${LOCAL_PREFIX}${branch}.lock`, tables].map((name) => join(commonDir, name));
  const own = adminDir ? ['index.lock', 'HEAD.lock', 'ORIG_HEAD.lock', tables].map((name) => join(adminDir, name)) : [];
  return [...new Set([...own, ...shared])].filter((file) => lstatIfPresent(file));
}

/** An editor's `git status` holds the index for a moment. */
export async function outwaitLocks(find: () => string[], patience = LOCK_PATIENCE_MS): Promise<string[]> {
  const deadline = Date.now() + patience;
  while (find().length > 0 && Date.now() < deadline) await sleep(50);
  return find();
}

export async function readOwnChanges({ repo }: Inventory, worktree: Worktree): Promise<Changes | Error> {
  const changes = (await readChanges(repo, [worktree])).get(worktree.path);
  return (
    changes ?? new Error(`The worktree ${worktree.path} cannot be read: ${worktree.fault ?? 'its folder is gone'}.`)
  );
}

async function checkoutRefusals(inventory: Inventory, branch: string, worktree: Worktree): Promise<Refusal[]> {
  const { path } = worktree;
  const changes = await readOwnChanges(inventory, worktree);
  if (changes instanceof Error) return [refusals.unreadable(changes.message)];
  if (changes.inProgress || !worktree.branch) return [refusals.inProgress(path, changes.inProgress ?? 'rebase')];
  // A merge leaves a submodule's own checkout alone, and one that moves a submodule leaves it looking modified.
  const edited = changes.paths.filter(
    ({ staged, conflicted, unstaged, submodule }) => staged || conflicted || (unstaged && !submodule),
  );
  if (edited.length === 0) return [];
  const moved = await findMovedUnder(inventory.repo, worktree, changes);
  if (moved) return [refusals.movedUnder(path, branch, moved.from)];
  const names = edited.map((entry) => displayPath(entry.path));
  return [refusals.dirty(path, names)];
}

function upstreamOf({ trunk, refs }: Inventory, { name, upstreamRef }: Ref): Ref | undefined {
  if (name === trunk.branch) return trunk.upstream;
  const configured = upstreamRef?.startsWith(LOCAL_PREFIX) ? undefined : refs.get(upstreamRef ?? '');
  if (configured?.name.endsWith(`/${name}`)) return configured;
  // A branch that tracks the trunk it was cut from is still pushed under its own name.
  return refs.get(`refs/remotes/origin/${name}`) ?? configured;
}

export async function readDestination(inventory: Inventory, branch: string): Promise<Destination> {
  const { repo, refs } = inventory;
  const ref = refs.get(LOCAL_PREFIX + branch);
  if (!ref || ref.pointsAt) {
    const remedy = 'Name a local branch that has a commit. `agentwt status` lists them.';
    throw new AgentwtError('not_found', `${repo.name} has no local branch ${branch}.`, remedy);
  }
  const holding = worktreesHolding(inventory, branch);
  const [holder] = holding;
  const checkout = holder && isReadable(holder) ? holder : undefined;
  const primary = inventory.worktrees.find((worktree) => worktree.primary && isReadable(worktree));
  const folder = (checkout ?? primary)?.path;
  const [own, locks] = await Promise.all([
    holder ? checkoutRefusals(inventory, branch, holder) : [],
    outwaitLocks(() => findLocks(repo.commonDir, branch, checkout?.adminDir)),
  ]);
  const paths = holding.map(({ path }) => path);
  return {
    inventory,
    branch,
    head: ref.head,
    upstream: upstreamOf(inventory, ref),
    checkout,
    place: folder ? { cwd: folder, signal: repo.signal } : repo,
    refusals: [...(paths.length > 1 ? [refusals.heldTwice(branch, paths)] : []), ...own, ...locks.map(refusals.locked)],
  };
}

/** The commit that work on `branch` builds on: its upstream, if it is the trunk and only behind. */
export async function findStart(
  { repo, trunk }: Inventory,
  branch: string,
  head: string,
): Promise<{ start: string; refusals: Refusal[] }> {
  const { upstream } = trunk;
  if (branch !== trunk.branch || !upstream) return { start: head, refusals: [] };
  const base = await findMergeBase(repo, head, upstream.head);
  if (base === head) return { start: upstream.head, refusals: [] };
  return { start: head, refusals: base === upstream.head ? [] : [refusals.diverged(branch, upstream.name)] };
}

/** The branch that `--into` names, or else the one in the primary checkout. */
export function chooseBranch({ worktrees, trunk, branches }: Inventory, into: string | undefined): string {
  if (into !== undefined) return into.startsWith(LOCAL_PREFIX) ? into.slice(LOCAL_PREFIX.length) : into;
  const primary = worktrees.find((worktree) => worktree.primary);
  const branch = primary
    ? (primary.branch ?? branches.find(({ name }) => usersOfBranch([primary], name).length > 0)?.name)
    : trunk.branch;
  if (branch) return branch;
  throw new AgentwtError('no_destination', 'The primary checkout is on no branch.', 'Name one with --into BRANCH.');
}
