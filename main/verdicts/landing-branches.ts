import type { Settings } from '../../shared/settings';
import type { Ref } from '../git/refs';
import type { Graph } from '../history/graph';
import type { Inventory } from '../inventory/inventory';
import type { Trunk } from '../inventory/trunk';

/** Whether a branch name fits one of the patterns, in which `*` stands for anything. */
export function matchesBranch(name: string, patterns: string[]): boolean {
  const literal = (text: string): string => text.replace(/[\\^$.+?()[\]{}|]/g, '\\$&');
  return patterns.some((pattern) => new RegExp(`^${pattern.split(/\*+/).map(literal).join('.*')}$`).test(name));
}

export function isLandingBranch(name: string | undefined, trunk: Trunk, settings: Settings): boolean {
  return name !== undefined && (name === trunk.branch || matchesBranch(name, settings.landing_branches));
}

export function isAgentBranch(name: string, settings: Settings): boolean {
  return settings.agent_branch_prefixes.some((prefix) => name.startsWith(prefix));
}

/** The trunk, its upstream, and the configured branches with theirs. */
export function listLandingBranches({ trunk, branches, refs }: Inventory, settings: Settings): Ref[] {
  const configured = branches
    .filter(({ name }) => isLandingBranch(name, trunk, settings))
    .flatMap((branch) => {
      // A release branch cut from a feature's remote copy must not make that copy a landing branch.
      const isOwnCopy = branch.upstream?.name.endsWith(`/${branch.name}`);
      return [branch, isOwnCopy ? refs.get(branch.upstreamRef!) : undefined];
    });
  const onlyRemote = settings.landing_branches.map((name) => refs.get(`refs/remotes/origin/${name}`));
  return [...new Set([trunk.local, trunk.upstream, ...configured, ...onlyRemote])].filter((ref) => ref !== undefined);
}

/** The trunk's upstream when the trunk is only behind it, and otherwise the trunk. */
export function fresherTrunk({ local, upstream }: Trunk, graph: Graph): { ref: Ref; diverged: boolean } {
  if (!local || !upstream) return { ref: (local ?? upstream)!, diverged: false };
  const { own, behind } = graph.line(graph.get(local.head)).relate(graph.get(upstream.head));
  return { ref: own.length > 0 && behind === 0 ? upstream : local, diverged: own.length > 0 && behind > 0 };
}
