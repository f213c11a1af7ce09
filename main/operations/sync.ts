import { AgentwtError } from '../../shared/errors';
import { readCommonDir } from '../git/common-dir';
import type { Ref } from '../git/refs';
import { readChanges } from '../inventory/changes';
import { type Inventory, readInventory } from '../inventory/inventory';
import { resolveTarget } from '../inventory/targets';
import { findStart, worktreesHolding } from '../landing/destination';
import { agentRefusals } from '../landing/refusals';
import { readScene } from '../landing/scene';
import { proposeLanding, workOf } from '../landing/single';
import { inspectSource } from '../landing/source';
import { readStatus } from '../status/read-status';
import { refNamed } from '../verdicts/origin';
import type { Operation } from './operation';

/** The trunk's own base is its upstream. */
function findBase(inventory: Inventory, branch: string, from: string | null | undefined): Ref {
  const { trunk } = inventory;
  const origin = refNamed(inventory, from ?? undefined);
  const base = branch === trunk.branch ? trunk.upstream : (origin ?? trunk.local ?? trunk.upstream);
  if (base) return base;
  throw new AgentwtError('no_base', `${branch} has no base to sync with.`, 'Use `agentwt merge OTHER --into BRANCH`.');
}

export function syncOperation(folder: string, name: string): Operation {
  return {
    name: 'sync',
    locks: async () => [await readCommonDir(folder)],
    async plan({ signal }) {
      const { id } = resolveTarget(await readInventory(folder, signal), name, folder);
      const { inventory, settings, document } = await readStatus(folder, { only: [id], order: false, signal });
      const target = resolveTarget(inventory, id, folder);
      const { label, branch } = target;
      if (!branch)
        throw new AgentwtError(
          'detached',
          `${label} is on no branch.`,
          'Run `git switch -c NAME` there, or finish its rebase.',
        );
      const base = findBase(inventory, branch, document.rows.find((row) => row.id === id)?.from);
      const worktrees = worktreesHolding(inventory, base.name);
      const [scene, changes, fresher] = await Promise.all([
        readScene(inventory, branch, settings),
        readChanges(inventory.repo, worktrees),
        findStart(inventory, base.name, base.head),
      ]);
      // Conflicts and the train are judged against the upstream of a trunk that is behind it.
      const source = fresher.start === base.head ? base : inventory.trunk.upstream!;
      return proposeLanding(scene, {
        title: `Sync ${label} with ${source.name}`,
        subject: target,
        work: await workOf(scene, 'merge', { label: source.name, head: source.head, ref: source.ref }),
        refusals: [
          ...agentRefusals(scene.agents),
          ...fresher.refusals,
          ...inspectSource(worktrees, changes, settings).refusals,
        ],
        sections: [],
      });
    },
  };
}
