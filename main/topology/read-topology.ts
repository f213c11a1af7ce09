import { messageOf } from '../../shared/errors';
import type { BranchState, RepositoryTopology, Standing, WorktreeState } from '../../shared/topology';
import { readReachableBranches } from '../git/refs';
import { type Inventory, readInventory } from '../inventory/inventory';
import { countSeverity } from './diagnostics';
import { expectedPathOf } from './layout';
import { allDiagnostics } from './placement';
import { issueOf, type Survey, survey } from './survey';

async function readMerged({ repo, trunk }: Inventory): Promise<{ merged?: Set<string>; finding?: string }> {
  const tip = trunk.local ?? trunk.upstream;
  try {
    return { merged: tip && (await readReachableBranches(repo, tip.head)) };
  } catch (error) {
    repo.signal?.throwIfAborted();
    return { finding: `Cannot tell which branches the trunk has merged: ${messageOf(error)}` };
  }
}

function isSettled({ standing, dirty }: WorktreeState): boolean {
  return standing !== undefined && standing !== 'ephemeral' && dirty?.clean === true && !dirty.in_progress;
}

function describeBranches(inventory: Inventory, surveyed: Survey, merged: Set<string> | undefined): BranchState[] {
  const { repo, trunk, branches } = inventory;
  const { primary, container } = surveyed.placements;
  const checkouts = new Map<string | undefined, WorktreeState[]>();
  for (const state of surveyed.states) checkouts.set(state.branch, [...(checkouts.get(state.branch) ?? []), state]);

  return branches.map(({ ref, name, head, upstream }) => {
    const isTrunk = name === trunk.branch;
    const own = checkouts.get(name) ?? [];
    const reachable = merged?.has(ref);
    return {
      name,
      head,
      trunk: isTrunk,
      expected_path: primary && (isTrunk && !repo.bare ? primary : expectedPathOf(container, name)),
      worktree: own[0]?.path,
      upstream,
      // A shallow history can prove that a branch was merged, but not that it was not.
      merged_into_trunk: repo.shallow && !reachable ? undefined : reachable,
      cleanup_eligible: reachable === true && !isTrunk && own.every(isSettled),
      issue: issueOf(name, surveyed.issueIds),
    };
  });
}

/** `prefix` narrows the two lists, and keeps the primary and detached worktrees. The rest is always about everything. */
export async function readTopology(folder: string, prefix = '', signal?: AbortSignal): Promise<RepositoryTopology> {
  const inventory = await readInventory(folder, signal);
  const [surveyed, { merged, finding }] = await Promise.all([
    survey(inventory, inventory.worktrees),
    readMerged(inventory),
  ]);
  const { states } = surveyed;
  const branches = describeBranches(inventory, surveyed, merged);
  const diagnostics = allDiagnostics(surveyed.placements);
  const standing = (wanted: Standing): number => states.filter((state) => state.standing === wanted).length;
  const errors = countSeverity(diagnostics, 'error');
  return {
    ...surveyed.header,
    observed_from: inventory.current?.path ?? inventory.repo.path,
    worktrees: states.filter(({ kind, branch }) => kind === 'primary' || !branch || branch.startsWith(prefix)),
    branches: branches.filter(({ name }) => name.startsWith(prefix)),
    diagnostics,
    tallies: {
      worktrees: states.length,
      canonical: standing('canonical'),
      misplaced: standing('misplaced'),
      detached: standing('detached'),
      ephemeral: standing('ephemeral'),
      missing: standing('missing'),
      locked: states.filter(({ locked }) => locked !== undefined).length,
      dirty: states.filter(({ dirty }) => dirty?.clean === false).length,
      branches: branches.length,
      branches_without_worktree: branches.filter(({ worktree }) => !worktree).length,
      cleanup_eligible: branches.filter((branch) => branch.cleanup_eligible).length,
      errors,
      warnings: countSeverity(diagnostics, 'warning'),
    },
    valid: errors === 0,
    findings: [...surveyed.findings, ...(finding ? [finding] : [])],
  };
}
