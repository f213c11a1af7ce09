import { dirname } from 'node:path';
import { shellCommand, shortOid } from '../../shared/text';
import type { Diagnostic } from '../../shared/topology';
import type { Inventory } from '../inventory/inventory';
import { labelOf, type Worktree } from '../inventory/worktrees';
import { diagnoseDestination, occupantAround, type Site } from './destination';
import { diagnose, ownCommand } from './diagnostics';
import { branchNameFault, resolvedPath } from './layout';
import type { Placement } from './placement';

type Place = Omit<Placement, 'diagnostics'>;

const WINDOWS_PATH = /(^|\/)[A-Za-z]:[\\/]/;

function branchAfresh({ head }: Worktree): string {
  return ownCommand('create', `work-${shortOid(head ?? 'new')}`, ...(head ? ['--from', head] : []));
}

function diagnosePrimary({ trunk }: Inventory, { path, branch }: Worktree, expected?: string): Diagnostic[] {
  if (!branch || !trunk.branch || branch === trunk.branch) return [];
  return [
    diagnose(
      'primary_on_non_trunk',
      { path, branch, expected },
      `The primary checkout holds ${branch}, not the trunk ${trunk.branch}.`,
      `${shellCommand('git', '-C', path, 'switch', '--', trunk.branch)} && ${ownCommand('create', branch)}`,
    ),
  ];
}

function diagnoseRegistration(worktree: Worktree): Diagnostic[] {
  const { path, exists, fault, prunable, locked } = worktree;
  const repair = ownCommand('repair', path);
  const condition = prunable === undefined && !exists ? 'missing' : 'stale_registration';
  if (!exists && process.platform !== 'win32' && WINDOWS_PATH.test(path)) {
    const message = `${path} is on another system, and may be in use there. Look at it from that one.`;
    return [diagnose(condition, worktree, message, ownCommand('topology'))];
  }
  if (!exists) {
    const message = `The folder ${path} is gone. If it was moved, repair it by its new path instead.`;
    const remedy = locked === undefined ? repair : `${ownCommand('unlock', path)} && ${repair}`;
    return [diagnose(condition, worktree, message, remedy)];
  }
  const cause = fault ?? prunable;
  if (cause === undefined || path.includes('\uFFFD')) return [];
  return [diagnose(condition, worktree, `${path} cannot be used as this worktree: ${cause}.`, repair)];
}

function diagnoseMisplaced(site: Site, worktree: Worktree, expected: string | undefined): Diagnostic[] {
  const { path, locked } = worktree;
  const branch = worktree.branch!;
  if (!expected) {
    const message = `No folder can be named after the branch ${branch}: ${branchNameFault(branch)}.`;
    return [diagnose('invalid_branch_name', worktree, message, branchAfresh(worktree))];
  }
  const subject = { path, branch, expected };
  const migrate = ownCommand('migrate', path);
  const real = resolvedPath(path);
  const found: Diagnostic[] = [];
  if (real === site.realContainer) {
    const message = `${branch} is checked out at ${path}, the folder that should hold every worktree.`;
    found.push(diagnose('container_occupied', subject, message, migrate));
  } else {
    found.push(diagnose('path_mismatch', subject, `${branch} is at ${path} and belongs at ${expected}.`, migrate));
    const outer = occupantAround(site, dirname(real));
    if (outer?.exists) found.push(diagnose('nested', subject, `${path} lies inside ${outer.path}.`, migrate));
  }
  if (locked !== undefined) {
    const message = `${path} is locked${locked && ` (${locked.trim()})`}, so it cannot move.`;
    found.push(diagnose('locked', subject, message, ownCommand('unlock', path)));
  }
  // Swaps and chains resolve only when the worktrees move together.
  const remedy = site.occupants.has(resolvedPath(expected)) ? ownCommand('migrate') : migrate;
  return [...found, ...diagnoseDestination(site, subject, remedy)];
}

function diagnoseStanding(site: Site, worktree: Worktree, { standing, expected_path, tool }: Place): Diagnostic[] {
  const { path, branch } = worktree;
  if (standing === null) {
    const message = `Where ${branch} belongs is unknown, as the primary checkout's path is. Look at it from there.`;
    return [diagnose('primary_unknown', worktree, message, ownCommand('topology'))];
  }
  if (standing === 'misplaced') return diagnoseMisplaced(site, worktree, expected_path);
  if (standing === 'detached') {
    const message = `${path} is on no branch, so it has no place of its own and is never moved.`;
    return [diagnose('detached', worktree, message, branchAfresh(worktree))];
  }
  if (standing !== 'ephemeral') return [];
  return [
    diagnose(
      'ephemeral',
      { path, branch, expected: expected_path },
      `${path} is ${tool ? `a scratch worktree of ${tool}` : 'in a temporary folder'}, and moves only on request.`,
      ownCommand('migrate', path, '--ephemeral'),
    ),
  ];
}

function diagnoseBranch({ repo, trunk, worktrees }: Inventory, worktree: Worktree, place: Place): Diagnostic[] {
  const { path, branch } = worktree;
  if (!branch || place.standing === 'missing') return [];
  const remove = ownCommand('remove', path);
  // A bare repository has no other place for its trunk.
  if (branch === trunk.branch && !repo.bare) {
    const message = `The trunk ${branch} is checked out at ${path}; it belongs in the primary checkout.`;
    return [diagnose('trunk_in_linked_worktree', worktree, message, remove)];
  }
  if (place.standing === 'canonical') return [];
  const twin = worktrees.find((other) => other.branch === branch && other !== worktree && other.exists);
  if (!twin) return [];
  return [diagnose('branch_already_checked_out', worktree, `${branch} is also checked out at ${twin.path}.`, remove)];
}

export function diagnoseWorktree(inventory: Inventory, site: Site, worktree: Worktree, place: Place): Diagnostic[] {
  if (worktree.primary) return diagnosePrimary(inventory, worktree, place.expected_path);
  return [
    ...diagnoseRegistration(worktree),
    ...diagnoseStanding(site, worktree, place),
    ...diagnoseBranch(inventory, worktree, place),
  ];
}

function diagnoseTrunk({ trunk, branches, repo }: Inventory): Diagnostic[] {
  if (trunk.branch) return [];
  const remedy = branches.some(({ name }) => name === 'main')
    ? `${shellCommand('git', '-C', repo.path, 'config', 'init.defaultBranch', 'main')} && ${ownCommand('topology')}`
    : ownCommand('create', 'main');
  return [diagnose('trunk_unknown', {}, 'Nothing says which branch is the trunk, so nothing can be judged.', remedy)];
}

export function diagnoseRepository(inventory: Inventory, places: Map<string, Place>): Diagnostic[] {
  const byFoldedPath = new Map<string, Worktree[]>();
  for (const worktree of inventory.worktrees) {
    const folded = places.get(worktree.path)?.expected_path?.toLowerCase();
    if (!folded) continue;
    const group = byFoldedPath.get(folded) ?? [];
    if (!group.some(({ branch }) => branch === worktree.branch)) byFoldedPath.set(folded, [...group, worktree]);
  }
  const collisions = [...byFoldedPath.values()].filter((group) => group.length > 1);
  return [
    ...diagnoseTrunk(inventory),
    ...collisions.map((group) => {
      const message = `${group.map(labelOf).join(' and ')} share one folder where letter case does not count.`;
      return diagnose('case_collision', { branch: group.at(-1)!.branch }, message, branchAfresh(group.at(-1)!));
    }),
  ];
}
