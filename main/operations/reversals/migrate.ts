import type { Refusal } from '../../../shared/operations';
import { isReadable } from '../../inventory/worktrees';
import type { ConvoyIntent, Traveller } from '../../migration/convoy';
import { driveTrips } from '../../migration/drive';
import { inUseRefusals, worktreesInside } from '../../migration/guards';
import { holdsNoFile } from '../../migration/hop';
import { recoverConvoy } from '../../migration/recover-convoy';
import { isVacated, keepPassable } from '../../migration/routes';
import { innerSections, planTrip, readScene, type Scene, type Trip } from '../../migration/trips';
import { resolvedPath } from '../../topology/layout';
import type { DoneStep, Reversal, UndoItem } from '../operation';

type WayBack = UndoItem & { trip?: Trip };

function obstaclesOf(scene: Scene, trip: Trip, leaving: Trip[]): Refusal[] {
  const { to } = trip;
  const lodgers = (trip.lodgers ?? []).map(({ path }) => ({ from: path, to: path }));
  const isPromised = scene.placements.occupants.get(to)?.exists === false;
  if (!isPromised && (isVacated(to, [trip, ...leaving, ...lodgers]) || holdsNoFile(to))) return [];
  return [
    {
      code: 'path_taken',
      message: `${to} is taken.`,
      remedy: 'Move that out of the way, or leave the worktree where it is.',
    },
  ];
}

async function planWayBack(
  scene: Scene,
  step: DoneStep<ConvoyIntent>,
  { label, adminDir, from, to }: Traveller,
): Promise<WayBack> {
  const item = { id: to, label, summary: `Moves back to ${from}`, facts: [from, to], undoes: [step] };
  const worktree = scene.inventory.worktrees.find((one) => one.adminDir === adminDir && resolvedPath(one.path) === to);
  if (!worktree || !isReadable(worktree)) {
    return {
      ...item,
      refusals: [{ code: 'changed_since', message: `${label} is no longer at ${to}.`, remedy: 'Leave it as it is.' }],
    };
  }
  const trip = await planTrip(scene, worktree, from);
  trip.lodgers = worktreesInside(scene.inventory, from).filter(({ path }) =>
    step.intent.travellers.some((one) => one.from === path && one.to === path),
  );
  trip.refusals.push(...trip.lodgers.flatMap((one) => inUseRefusals(scene.inventory, one, scene.holders)));
  // An undo has no options that could pass one.
  return { ...item, trip, refusals: trip.refusals.map((refusal) => ({ ...refusal, passed_by: undefined })) };
}

export const reversal: Reversal<ConvoyIntent, WayBack> = {
  recover: recoverConvoy,
  async undo(steps, { signal }) {
    const scene = await readScene(steps[0]!.intent.commonDir, signal);
    const items = await Promise.all(
      steps.flatMap((step) =>
        step.intent.travellers.filter(({ from, to }) => from !== to).map((one) => planWayBack(scene, step, one)),
      ),
    );
    const free = items.flatMap(({ trip }) => (trip?.refusals.length === 0 ? trip : []));
    const moving = keepPassable(free, (trip, leaving) => obstaclesOf(scene, trip, leaving).length > 0);
    for (const item of items) {
      if (!item.trip) continue;
      item.refusals!.push(...obstaclesOf(scene, item.trip, moving));
      item.sections = innerSections(scene, item.trip, moving);
    }
    const traffic = { scene, logbook: new Map(), obstaclesOf: obstaclesOf.bind(null, scene), stands: () => true };
    return { items, apply: (accepted, run) => driveTrips(accepted, run, traffic) };
  },
};
