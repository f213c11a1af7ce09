import type { RowOrder, TrainStep } from '../../shared/order';
import { displayPath } from '../git/paths';
import { digest } from '../system/cache';
import { remembered } from '../system/remembered';
import type { DriversByPath } from './drivers';
import type { Entrant } from './entrants';
import { computeMatrix, type OnFailure, type Rider } from './matrix';
import type { Simulator, Tip } from './simulator';
import { runTrain } from './train';

/** Git merges `Readme` and `README` cleanly, into a checkout that macOS and Windows cannot hold. */
function findCaseCollisions(riders: Rider[], labels: Map<string, string>): string[] {
  const spellings = new Map<string, Map<string, string>>();
  for (const { id, footprint } of riders) {
    for (const path of footprint.added.map(displayPath))
      remembered(spellings, path.toLowerCase(), () => new Map()).set(path, id);
  }
  return [...spellings.values()]
    .filter((adders) => new Set(adders.values()).size > 1)
    .map((adders) => [...adders].map(([path, id]) => `${path} (${labels.get(id)})`).join(' and '))
    .map((names) => `New files differ only in letter case, which some file systems cannot tell apart: ${names}.`);
}

interface Simulation {
  orders: [string, RowOrder][];
  steps: TrainStep[];
  findings: string[];
}

/** The matrix and the train. The latest are kept whole, for the next reading that has the same rows and drivers. */
export async function simulate(
  entrants: Entrant[],
  trunk: Tip,
  labels: Map<string, string>,
  { simulator, onFailure }: { simulator: Simulator; onFailure: OnFailure },
): Promise<Simulation> {
  const { bench, drivers, method, overrides } = simulator;
  const table = bench.cache.table<Simulation & { key: string; drivers: DriversByPath }>('order', 64);
  const key = digest(
    trunk.oid,
    method,
    overrides,
    ...entrants.map(({ id, tip, trunk: onto, committed, beginning, snapshot }) => [
      id,
      labels.get(id),
      tip.oid,
      onto.oid,
      committed?.tip.oid,
      beginning?.oid,
      snapshot,
    ]),
  );
  const latest = table.get('latest');
  if (latest?.key === key && (await drivers.areStill(latest.drivers))) return latest;

  let isKnown = true;
  const tools = {
    simulator,
    onFailure(ids: string[], error: unknown): void {
      isKnown = false;
      onFailure(ids, error);
    },
  };
  const matrix = await computeMatrix(entrants, trunk, tools);
  const steps = await runTrain(entrants, matrix, trunk, tools);
  const simulation = { orders: [...matrix.orders], steps, findings: findCaseCollisions(matrix.riders, labels) };
  if (isKnown) table.set('latest', { ...simulation, key, drivers: await drivers.consulted() });
  return simulation;
}
