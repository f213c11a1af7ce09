import { AgentwtError } from '../../shared/errors';
import type { Settings } from '../../shared/settings';
import { shellCommand } from '../../shared/text';
import { readCommonDir } from '../git/common-dir';
import { readInventory } from '../inventory/inventory';
import { resolveTarget } from '../inventory/targets';
import { type Car, planCars } from '../landing/plan-train';
import { runTrain } from '../landing/run-train';
import { readScene } from '../landing/scene';
import { readStatus } from '../status/read-status';
import type { Operation } from './operation';

async function resolveIds(folder: string, names: string[], signal?: AbortSignal): Promise<string[] | undefined> {
  if (names.length === 0) return undefined;
  const inventory = await readInventory(folder, signal);
  return names.map((name) => resolveTarget(inventory, name, folder).id);
}

function describeCheck({ check_command: check, setup_command: setup }: Settings): string {
  if (check.length === 0) return 'No check command is set, so the results are not tested. Nothing is pushed.';
  const after = setup.length > 0 ? `, set up once with \`${shellCommand(...setup)}\`` : '';
  return `Each result must pass \`${shellCommand(...check)}\` in a scratch checkout${after}. Nothing is pushed.`;
}

export function landOperation(folder: string, names: string[], branches: boolean): Operation<Car> {
  return {
    name: 'land',
    locks: async () => [await readCommonDir(folder)],
    async plan({ signal, emit }) {
      const only = await resolveIds(folder, names, signal);
      const reading = await readStatus(folder, { order: true, committedOnly: true, branches, only, signal, emit });
      const { inventory, settings, document } = reading;
      const { branch } = inventory.trunk;
      if (!branch || document.train === null) {
        const cause = branch ? document.findings.join(' ') : 'The trunk is unknown.';
        throw new AgentwtError('train_unknown', `The train cannot be worked out. ${cause}`, 'See `agentwt status`.');
      }
      const scene = await readScene(inventory, branch, settings);
      const items = await planCars(scene, reading, document.train?.steps ?? [], only !== undefined);
      const idle = document.rows.filter(({ id }) => only?.includes(id) && !items.some((item) => item.id === id));
      return {
        title: `Land the train on ${branch}`,
        items,
        notes: [
          ...idle.map(({ label }) => `${label} has no commits that wait for ${branch}.`),
          ...(items.length > 0 ? [...scene.notes, describeCheck(settings)] : []),
        ],
        apply: (cars, run) => runTrain(scene, settings, cars, run),
      };
    },
  };
}
