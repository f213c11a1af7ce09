import { describeHolder, holdersOf } from '../../shared/holder-words';
import type { Refusal } from '../../shared/operations';
import type { TrainStep } from '../../shared/order';
import type { Row } from '../../shared/status';
import { ABSENT } from '../git/tree-diffs';
import { listTargets } from '../inventory/targets';
import type { DraftItem } from '../operations/operation';
import type { Reading } from '../status/reading';
import { levelCheckoutOf } from './destination';
import { type Forecast, Forecaster } from './forecast';
import { obstacleRefusals, readHiddenEdits } from './obstacles';
import type { Work } from './recipe';
import { refusals } from './refusals';
import type { Scene } from './scene';
import { summarize, workSections } from './sections';
import { forecastRefusals, workOf } from './single';
import { inspectSource, sourceOf, worktreesOf } from './source';

export interface Car extends DraftItem {
  work: Work;
  /** The steps whose commits it would bring along. */
  buildsOn: Pick<DraftItem, 'id' | 'label'>[];
}

interface Stop {
  step: TrainStep;
  row: Row;
  work: Work;
  forecast: Forecast;
}

const GROUPS = { lands: 'In this order', blocked: 'Held back' };

/** The train chooses the steps. This finds what each one changes, on top of those before it. */
async function forecastAll(scene: Scene, stops: Stop[]): Promise<void> {
  const forecaster = new Forecaster(scene.destination, scene.policy);
  try {
    let tip = scene.start;
    for (const stop of stops.filter(({ step }) => step.outcome === 'lands')) {
      stop.forecast = await forecaster.forecast(stop.work, tip);
      tip = stop.forecast.result?.head ?? tip;
    }
    const held = stops.filter(({ step }) => step.outcome === 'blocked' && (step.blocked_by ?? step.undetermined));
    await Promise.all(held.map(async (stop) => (stop.forecast = await forecaster.outline(stop.work, scene.start))));
  } finally {
    await forecaster.dispose();
  }
}

function whyAtWork({ session }: Row): string | undefined {
  if (session === null) return 'Whether an agent is at work in it is unknown.';
  const agent = holdersOf(session).find(
    ({ kind, status, caller }) => kind !== 'process' && status !== 'idle' && !caller,
  );
  return agent && `${describeHolder(agent)} is at work in it.`;
}

function whyHeldBack(
  { outcome, undetermined, blocked_by, paths }: TrainStep,
  labels: Map<string, string>,
): string | undefined {
  if (outcome === 'lands') return undefined;
  const where = paths.length > 0 ? ` in ${paths.join(', ')}` : '';
  if (undetermined) return `Its merge cannot be predicted${where}. If it conflicts, it is skipped.`;
  return blocked_by && `It is blocked by ${labels.get(blocked_by)}${where}, and lands only without that.`;
}

function trunkRefusals(
  { outcome, undetermined, blocked_by, paths }: TrainStep,
  label: string,
  branch: string,
): Refusal[] {
  return outcome === 'blocked' && !undetermined && !blocked_by ? [refusals.conflict(label, branch, paths)] : [];
}

/** A plan item for each step. When the user has `named` the rows, all start ticked. */
export async function planCars(scene: Scene, reading: Reading, steps: TrainStep[], named: boolean): Promise<Car[]> {
  const { document, inventory, changes, settings } = reading;
  const { branch, checkout, head } = scene.destination;
  const rows = new Map(document.rows.map((row) => [row.id, row]));
  const labels = new Map(document.rows.map(({ id, label }) => [id, label]));
  const targets = new Map(listTargets(inventory).map((target) => [target.id, target]));
  const ordered = (['lands', 'blocked'] as const).flatMap((outcome) =>
    steps.filter((step) => step.outcome === outcome),
  );
  const stops = await Promise.all(
    ordered.map(async (step): Promise<Stop> => {
      const work = await workOf(scene, settings.merge_method, sourceOf(targets.get(step.row)!));
      return { step, row: rows.get(step.row)!, work, forecast: { changes: [] } };
    }),
  );
  await forecastAll(scene, stops);
  const allChanges = scene.catchUp.concat(stops.flatMap(({ forecast }) => forecast.changes));
  const level = levelCheckoutOf(scene.destination);
  const hiddenEdits = level && (await readHiddenEdits(level, allChanges));

  const cars: Car[] = [];
  let earlier = scene.catchUp;
  for (const { step, row, work, forecast } of stops) {
    const oids = new Set(work.commits.map(({ oid }) => oid));
    const bases = cars.filter((car) => car.id === row.order?.stacked_on || oids.has(car.work.head));
    const borrowed = new Set(bases.flatMap((car) => car.work.commits.map(({ oid }) => oid)));
    const own = { ...work, commits: work.commits.filter(({ oid }) => !borrowed.has(oid)) };
    const staying = bases.find((car) => !car.selected || car.refusals?.length);
    const unticked = whyHeldBack(step, labels) ?? whyAtWork(row) ?? (staying && `It builds on ${staying.label}.`);
    const source = inspectSource(worktreesOf(inventory, targets.get(row.id)!), changes, settings);
    cars.push({
      id: row.id,
      label: row.label,
      group: GROUPS[step.outcome],
      summary: [summarize(own, forecast, branch), unticked].filter(Boolean).join(' '),
      selected: named || (step.outcome === 'lands' && !unticked),
      sections: [...source.sections, ...workSections(own, forecast)],
      refusals: [
        ...trunkRefusals(step, row.label, branch),
        ...source.refusals,
        ...scene.refusals,
        ...forecastRefusals(scene, forecast),
        ...(hiddenEdits ? obstacleRefusals(level, forecast.changes, hiddenEdits, earlier) : []),
      ],
      facts: [
        branch,
        head,
        scene.start,
        checkout?.path,
        work.method,
        work.head,
        settings.check_command,
        settings.setup_command,
      ],
      work: own,
      buildsOn: bases.map(({ id, label }) => ({ id, label })),
    });
    earlier = earlier.concat(forecast.changes.filter(({ to }) => to === ABSENT));
  }
  return cars;
}
