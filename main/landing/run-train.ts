import type { Settings } from '../../shared/settings';
import type { Run } from '../operations/operation';
import { describeFailure } from '../operations/run';
import { readStatus } from '../status/read-status';
import { Checker } from './checker';
import { Lander } from './lander';
import type { Car } from './plan-train';
import { isFailure } from './refusals';
import type { Scene } from './scene';

/** These are about one step. Any other failure is about the trunk or its checkout, and ends the train. */
const STEP_FAILURES = [
  'conflict',
  'check_failed',
  'hook_refused',
  'would_overwrite',
  'hidden_edit',
  'not_fast_forward',
  'bad_signature',
  'unrelated',
];

/** The order for what is left, from where the trunk is now. What is blocked goes last, and is still tried. */
async function planAgain(folder: string, cars: Car[]): Promise<Car[]> {
  if (cars.length < 2) return cars;
  const only = cars.map(({ id }) => id);
  const { document } = await readStatus(folder, { order: true, committedOnly: true, only });
  const landing = document.train?.steps.filter(({ outcome }) => outcome === 'lands').map(({ row }) => row) ?? [];
  const rank = ({ id }: Car): number => (landing.includes(id) ? landing.indexOf(id) : landing.length);
  return [...cars].sort((a, b) => rank(a) - rank(b));
}

export async function runTrain(scene: Scene, settings: Settings, ticked: Car[], run: Run): Promise<void> {
  const { destination, policy } = scene;
  const [lander, checker] = [new Lander(destination, policy, run), new Checker(scene, settings, run)];
  const landed = new Set<string>();
  let waiting = ticked;

  const tryToLand = async (car: Car): Promise<boolean> => {
    const missing = car.buildsOn.find(({ id }) => !landed.has(id));
    if (missing) {
      run.report(car, 'skipped', `It builds on ${missing.label}, which did not land.`);
      return false;
    }
    try {
      return await lander.land({ item: car, work: car.work, approve: (result) => checker.check(car, result) });
    } catch (error) {
      if (!isFailure(error, ...STEP_FAILURES)) throw error;
      run.report(car, 'skipped', describeFailure(error));
      return false;
    }
  };

  try {
    while (waiting.length > 0 && !run.signal?.aborted) {
      const waitingIds = new Set(waiting.map(({ id }) => id));
      const car = waiting.find(({ buildsOn }) => !buildsOn.some(({ id }) => waitingIds.has(id)))!;
      const [done, total] = [ticked.length - waiting.length, ticked.length];
      run.emit({ type: 'progress', message: `Landing ${car.label}`, done, total });
      waiting = waiting.filter((other) => other !== car);
      const surprises = lander.surprises;
      if (await tryToLand(car)) landed.add(car.id);
      if (!landed.has(car.id) || lander.surprises > surprises)
        waiting = await planAgain(destination.place.cwd, waiting);
    }
  } finally {
    await Promise.all([lander.dispose(), checker.dispose()]);
  }
}
