import { AgentwtError } from '../../shared/errors';
import { readCommonDir } from '../git/common-dir';
import { readChanges } from '../inventory/changes';
import { readInventory } from '../inventory/inventory';
import { resolveTarget, type Target } from '../inventory/targets';
import { chooseBranch } from '../landing/destination';
import { readScene } from '../landing/scene';
import { proposeLanding, workOf } from '../landing/single';
import { inspectSource, sourceOf, worktreesOf } from '../landing/source';
import { readSettings, settingsFor } from '../settings/store';
import type { Operation } from './operation';

export function rejectItself({ branch }: Target, into: string): void {
  if (branch !== into) return;
  throw new AgentwtError('same_branch', `${into} cannot land on itself.`, 'Name another branch with --into BRANCH.');
}

export function mergeOperation(folder: string, name: string, into?: string): Operation {
  return {
    name: 'merge',
    locks: async () => [await readCommonDir(folder)],
    async plan({ signal }) {
      const inventory = await readInventory(folder, signal);
      const settings = settingsFor(await readSettings(), inventory.repo.path);
      const target = resolveTarget(inventory, name, folder);
      const branch = chooseBranch(inventory, into);
      rejectItself(target, branch);
      const worktrees = worktreesOf(inventory, target);
      const [scene, changes] = await Promise.all([
        readScene(inventory, branch, settings),
        readChanges(inventory.repo, worktrees),
      ]);
      return proposeLanding(scene, {
        title: `Merge ${target.label} into ${branch}`,
        subject: target,
        work: await workOf(scene, settings.merge_method, sourceOf(target)),
        ...inspectSource(worktrees, changes, settings),
      });
    },
  };
}
