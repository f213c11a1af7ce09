import { sep } from 'node:path';
import type { Diagnostic, Standing } from '../../shared/topology';
import type { Inventory } from '../inventory/inventory';
import type { Worktree } from '../inventory/worktrees';
import { membershipOf } from '../sets/membership';
import type { Site } from './destination';
import { diagnoseRepository, diagnoseWorktree } from './diagnose';
import { containerOf, expectedPathOf, isAtHome, primaryPathOf, resolvedPath } from './layout';
import { scratchRootsOf } from './scratch-roots';

export interface Placement {
  /** Null where it depends on the primary checkout's path, and that is unknown. */
  standing: Standing | null;
  /** Absent when detached, for the primary on the trunk, and for a branch that no path can be derived from. */
  expected_path?: string;
  tool?: string;
  diagnostics: Diagnostic[];
}

export interface Placements extends Site {
  /** Absent when unknown. The container then means nothing. */
  primary?: string;
  /** By worktree path. */
  worktrees: Map<string, Placement>;
  /** Those about the whole repository. */
  diagnostics: Diagnostic[];
}

/** The one place where a standing is decided. The first match wins. */
function standingOf(
  worktree: Worktree,
  { scratch, atHome, placed }: Record<'scratch' | 'atHome' | 'placed', boolean>,
): Standing | null {
  if (worktree.primary) return 'primary';
  if (!worktree.exists || worktree.prunable !== undefined) return 'missing';
  if (!worktree.branch) return 'detached';
  if (atHome) return 'canonical';
  if (!placed) return null;
  return scratch ? 'ephemeral' : 'misplaced';
}

/** Where each worktree stands, and what is wrong with that. It starts no git. */
export function placeWorktrees(inventory: Inventory): Placements {
  const [primaryPath, container] = [primaryPathOf(inventory), containerOf(inventory)];
  const placed = primaryPath !== undefined;
  const located = inventory.worktrees.map((worktree) => [resolvedPath(worktree.path), worktree] as const);
  const site: Site = { container, realContainer: resolvedPath(container), occupants: new Map(located) };
  const roots = scratchRootsOf(primaryPath ?? inventory.repo.path);

  const worktrees = new Map<string, Placement>();
  for (const [real, worktree] of located) {
    const { path, branch, primary } = worktree;
    const inSet = membershipOf(worktree).set !== undefined;
    const own = inSet ? branch && path : expectedPathOf(container, placed ? branch : undefined);
    const expected = primary && branch === inventory.trunk.branch ? undefined : own;
    const atHome = expected !== undefined && (inSet || isAtHome(real, site.realContainer, branch!));
    const root = primary || atHome ? undefined : roots.find((candidate) => real.startsWith(candidate.path + sep));
    const standing = standingOf(worktree, { scratch: root !== undefined, atHome, placed });
    const place = { standing, expected_path: expected, tool: root?.tool };
    worktrees.set(path, { ...place, diagnostics: diagnoseWorktree(inventory, site, worktree, place) });
  }
  return { ...site, primary: primaryPath, worktrees, diagnostics: diagnoseRepository(inventory, worktrees) };
}

/** Those of the worktrees, then those of the whole repository. */
export function allDiagnostics({ worktrees, diagnostics }: Placements): Diagnostic[] {
  return [...[...worktrees.values()].flatMap((placement) => placement.diagnostics), ...diagnostics];
}
