import { readCommonDir } from '../git/common-dir';
import { readInventory } from '../inventory/inventory';
import { resolveTarget } from '../inventory/targets';
import { proposeLanding, readBothSides, workOf } from '../landing/single';
import { sourceOf } from '../landing/source';
import { readSettings, settingsFor } from '../settings/store';
import type { Operation } from './operation';

export function mergeOperation(folder: string, name: string, into?: string): Operation {
  return {
    name: 'merge',
    locks: async () => [await readCommonDir(folder)],
    async plan({ signal }) {
      const inventory = await readInventory(folder, signal);
      const settings = settingsFor(await readSettings(), inventory.repo.path);
      const target = resolveTarget(inventory, name, folder);
      const { scene, branch, ...source } = await readBothSides(inventory, target, into, settings);
      return proposeLanding(scene, {
        title: `Merge ${target.label} into ${branch}`,
        subject: target,
        work: await workOf(scene, settings.merge_method, sourceOf(target)),
        ...source,
      });
    },
  };
}
