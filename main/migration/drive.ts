import { AgentwtError } from '../../shared/errors';
import type { Refusal } from '../../shared/operations';
import { readHolders } from '../holders/read-holders';
import type { DraftItem, Run } from '../operations/operation';
import { describeArrival, driveConvoy, intentOf, type Journey, type Logbook } from './convoy';
import { inUseRefusals } from './guards';
import { keepPassable, nextConvoy } from './routes';
import { planTrip, residentsOf, type Scene, type Trip } from './trips';

const HOLDERS_FRESH_MS = 1000;

interface Traffic {
  scene: Scene;
  logbook: Logbook;
  /** What is in a trip's way, if only `leaving` make room. */
  obstaclesOf(trip: Trip, leaving: Trip[]): Refusal[];
  /** Whether the call's options leave a refusal standing. */
  stands(refusal: Refusal): boolean;
}

/** A trip from its own place to its own place for each worktree that has to step aside for `trips`. */
export function residentTrips(scene: Scene, trips: Trip[]): Promise<Trip[]> {
  const residents = new Set(trips.flatMap((trip) => residentsOf(scene, trip)));
  const staying = [...residents].filter((one) => !trips.some(({ worktree }) => worktree === one));
  return Promise.all(staying.map((worktree) => planTrip(scene, worktree, worktree.path)));
}

function makeGuard({ scene, stands }: Traffic): Journey['guard'] {
  const { inventory, settings } = scene;
  let { holders } = scene;
  return async ({ adminDir }) => {
    if (Date.now() - holders.now > HOLDERS_FRESH_MS) holders = await readHolders(inventory, settings);
    const worktree = inventory.worktrees.find((one) => one.adminDir === adminDir)!;
    const refusal = inUseRefusals(inventory, worktree, holders).find(stands);
    if (refusal) throw new AgentwtError(refusal.code, refusal.message, refusal.remedy);
  };
}

/** Moves the items in an order that works, a convoy to a step. One that stays holds up only those that needed its place. */
export async function driveTrips(items: (DraftItem & { trip?: Trip })[], run: Run, traffic: Traffic): Promise<void> {
  const { scene, logbook, obstaclesOf } = traffic;
  const { inventory, placements } = scene;
  const journey = { inventory, container: placements.realContainer, logbook, run, guard: makeGuard(traffic) };
  const itemOf = new Map(items.map((item) => [item.trip!, item]));
  let waiting = [...itemOf.keys()];
  const dropBlocked = (): void => {
    const passable = keepPassable(waiting, (trip, leaving) => obstaclesOf(trip, leaving).length > 0);
    for (const trip of waiting.filter((one) => !passable.includes(one))) {
      run.report(
        itemOf.get(trip)!,
        'refused',
        obstaclesOf(trip, passable)
          .map(({ message }) => message)
          .join(' '),
      );
    }
    waiting = passable;
  };

  dropBlocked();
  while (waiting.length > 0 && !run.signal?.aborted) {
    const legs = nextConvoy([...waiting, ...(await residentTrips(scene, waiting))]);
    const convoy = [...new Set(legs.map(({ route }) => route))];
    const own = convoy.filter((trip) => itemOf.has(trip));
    const message = `Moving ${own.map(({ label }) => label).join(', ')}`;
    run.emit({ type: 'progress', message, done: items.length - waiting.length, total: items.length });
    const intent = intentOf(journey, convoy);
    const arrived = await run.step(
      own.map((trip) => itemOf.get(trip)!),
      intent,
      async (step) => {
        await driveConvoy(legs, intent, step, journey);
        return own.length === 1 ? describeArrival(intent, own[0]!, logbook) : { message: 'Moved.' };
      },
    );
    waiting = waiting.filter((trip) => !own.includes(trip));
    if (!arrived) dropBlocked();
    else if (own.length > 1)
      for (const trip of own) run.report(itemOf.get(trip)!, 'done', describeArrival(intent, trip, logbook));
  }
}
