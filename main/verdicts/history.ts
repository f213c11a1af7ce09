import { basename } from 'node:path';
import type { Settings } from '../../shared/settings';
import { readReflogs, type ReflogEntry } from '../git/reflogs';
import { LOCAL_PREFIX, type Ref } from '../git/refs';
import { type Graph, readGraph } from '../history/graph';
import type { Inventory } from '../inventory/inventory';
import type { Target } from '../inventory/targets';
import { fresherTrunk, isAgentBranch, isLandingBranch, listLandingBranches } from './landing-branches';
import { type Beginning, beginningOf, Origins, refNamed } from './origin';

/** The history that verdicts and the order are read from. */
export interface History {
  graph: Graph;
  /** The fresher of the trunk and its upstream. */
  trunk: Ref;
  diverged: boolean;
  landing: Ref[];
  /** Local branches that are neither landing branches nor an agent's, newest first. */
  personal: Ref[];
  reflogOf(target: Target): ReflogEntry[];
  originOf(target: Target): Ref | undefined;
}

function reflogRefOf({ branch, worktree }: Target): string {
  if (branch) return LOCAL_PREFIX + branch;
  return worktree?.primary ? 'main-worktree/HEAD' : `worktrees/${basename(worktree?.adminDir ?? '')}/HEAD`;
}

/** Absent when there is no trunk, or it has no commit yet. */
export async function readHistoryOf(
  targets: Target[],
  inventory: Inventory,
  settings: Settings,
): Promise<History | undefined> {
  const { trunk, branches, repo } = inventory;
  const trunkTip = trunk.local ?? trunk.upstream;
  if (!trunkTip) return undefined;
  const landing = listLandingBranches(inventory, settings);
  const working = branches.filter(({ name }) => !isLandingBranch(name, trunk, settings));
  const detached = targets.filter(({ branch, head }) => !branch && head);

  const reflogs = await readReflogs(repo, [...working.map(({ ref }) => ref), ...detached.map(reflogRefOf)]);
  const beginnings = new Map<string, Beginning>();
  for (const [ref, reflog] of reflogs) beginnings.set(ref, beginningOf(reflog)!);

  const graph = await readGraph(repo, trunkTip.head, [
    ...[...landing, ...working, ...detached].map(({ head }) => head!),
    ...[...beginnings.values()].flatMap(({ commit, named }) => [commit, refNamed(inventory, named)?.head ?? commit]),
  ]);
  const origins = new Origins(inventory, settings, graph, landing, beginnings);
  const { ref, diverged } = fresherTrunk(trunk, graph);
  const committedAt = ({ head }: Ref): number => graph.find(head)?.committedAt ?? 0;
  return {
    graph,
    trunk: ref,
    diverged,
    landing,
    personal: working
      .filter(({ name }) => !isAgentBranch(name, settings))
      .sort((a, b) => committedAt(b) - committedAt(a)),
    reflogOf: (target) => reflogs.get(reflogRefOf(target)) ?? [],
    originOf: (target) => origins.of(reflogRefOf(target)),
  };
}
