import type { RowOrder, Train, TrainStep } from '../../shared/order';
import { type BytePath, displayPath } from '../git/paths';
import type { Item } from '../git/trees';
import type { Commit } from '../history/graph';
import { remembered } from '../system/remembered';
import { type Entrant, findStacks, mergeEntrant } from './entrants';
import type { Edit } from './footprints';
import type { Matrix, OnFailure, Rider } from './matrix';
import { componentsOf, planTrain } from './plan';
import type { Outcome, Simulator, Tip } from './simulator';

function stoppedByTrunk(row: string, { trunk_conflict: conflict, undetermined }: RowOrder): TrainStep | undefined {
  const open = undetermined?.find((entry) => entry.row === undefined);
  if (conflict) return { row, outcome: 'blocked', paths: conflict.paths };
  return open && { row, outcome: 'blocked', paths: open.paths, undetermined: true };
}

/**
 * Starts the merges of single files that the steps will ask for if the plan holds. Each step waits for the one before
 * it, but each file only for its own last merge, so git gets many at a time.
 */
function mergeFilesAhead(landing: Rider[], leftOver: Rider[], { files }: Simulator): Promise<unknown> {
  const latest = new Map<BytePath, Promise<Item>>();
  const mergeOntoLatest = ([path, { base, own, landed }]: [BytePath, Edit]): Promise<Item> =>
    latest.get(path)?.then(async (ours) => {
      const merged = await files.merge({ base, ours, theirs: own }).catch(() => undefined);
      return merged?.kinds.length === 0 ? merged : ours;
    }) ?? Promise.resolve(landed);
  const editsOf = (riders: Rider[]): [BytePath, Edit][] => riders.flatMap(({ footprint }) => [...footprint.edits]);
  for (const edit of editsOf(landing)) latest.set(edit[0], mergeOntoLatest(edit));
  return Promise.all([...latest.values(), ...editsOf(leftOver).map(mergeOntoLatest)]);
}

/** Plans the order from the pairs, then merges each step onto the steps before it. It notes each row's place. */
export async function runTrain(
  entrants: Entrant[],
  { riders, hinders, orders }: Matrix,
  trunk: Tip,
  { simulator, onFailure }: { simulator: Simulator; onFailure: OnFailure },
): Promise<TrainStep[]> {
  for (const [entrant, base] of findStacks(entrants)) orders.get(entrant.id)!.stacked_on = base.id;
  const stopped = entrants.flatMap(({ id }) => stoppedByTrunk(id, orders.get(id)!) ?? []);
  const stoppedIds = new Set(stopped.map(({ row }) => row));
  const places = new Map(riders.flatMap(({ id }, place) => (stoppedIds.has(id) ? [] : [[id, place] as const])));
  const isFree = (place: number): boolean => places.has(riders[place]!.id);
  const { landing, leftOver } = planTrain({
    hinders: hinders.map((others, place) => new Set(isFree(place) ? [...others].filter(isFree) : [])),
    baseOf: riders.map(({ id }) => places.get(orders.get(id)!.stacked_on ?? '')),
  });

  const steps: TrainStep[] = [];
  const landed: number[] = [];
  const landedCommits = new Set<Commit>();
  let tip = trunk;
  const attempt = (place: number): Promise<Partial<Outcome>> =>
    mergeEntrant(simulator, riders[place]!, tip, landedCommits).catch((error: unknown) => {
      onFailure([riders[place]!.id], error);
      return { undetermined: { paths: [], cause: 'unreadable' } };
    });
  /** Rows that are clean in pairs can still conflict together; then it is the last one in the same files. */
  const blockerOf = (place: number, paths: string[]): string | undefined => {
    const touches = (other: number): boolean =>
      riders[other]!.footprint.paths.some((path) => paths.includes(displayPath(path)));
    const blocker = landed.find((other) => hinders[other]!.has(place)) ?? landed.findLast(touches) ?? landed.at(-1);
    return riders[blocker ?? -1]?.id;
  };
  const settle = async (place: number, outcome: Partial<Outcome>): Promise<boolean> => {
    const row = riders[place]!.id;
    const { paths } = outcome.conflict ?? outcome.undetermined ?? {};
    if (paths) {
      const undetermined = outcome.undetermined && true;
      steps.push({ row, outcome: 'blocked', paths, blocked_by: blockerOf(place, paths), undetermined });
      return false;
    }
    tip = await outcome.landed!();
    for (const commit of riders[place]!.own) landedCommits.add(commit);
    orders.get(row)!.train_position = landed.push(place);
    steps.push({ row, outcome: 'lands', paths: [] });
    return true;
  };

  const ridersAt = (list: number[]): Rider[] => list.filter(isFree).map((place) => riders[place]!);
  const ahead = mergeFilesAhead(ridersAt(landing), ridersAt(leftOver), simulator);
  for (const place of landing.filter(isFree)) await settle(place, await attempt(place));
  await ahead;
  // The rest are expected to be blocked, so they are tried together, and again only behind one that does land.
  for (let rest = leftOver.filter(isFree); rest.length > 0;) {
    const outcomes = await Promise.all(rest.map(attempt));
    let settled = 0;
    while (settled < rest.length && !(await settle(rest[settled]!, outcomes[settled]!))) settled++;
    rest = rest.slice(settled + 1);
  }

  for (const { row, outcome, paths, blocked_by: blocker } of [...steps, ...stopped]) {
    if (outcome === 'blocked') orders.get(row)!.blocking = { row: blocker, paths };
  }
  return [...steps, ...stopped];
}

/** The groups of rows that conflicts connect, and the files that they fight over. */
export function summarizeConflicts(orders: Map<string, RowOrder>): Pick<Train, 'components' | 'contested'> {
  const ids = [...orders.keys()];
  const places = new Map(ids.map((id, place) => [id, place]));
  const links: [number, number][] = [];
  const rowsByPath = new Map<string, Set<string>>();
  for (const [id, { conflicts_with: others, trunk_conflict: withTrunk }] of orders) {
    for (const { row } of others) links.push([places.get(id)!, places.get(row)!]);
    for (const path of [...others, ...(withTrunk ? [withTrunk] : [])].flatMap(({ paths }) => paths)) {
      remembered(rowsByPath, path, () => new Set<string>()).add(id);
    }
  }
  return {
    components: componentsOf(ids.length, links)
      .filter((members) => members.length > 1)
      .sort((a, b) => b.length - a.length)
      .map((members) => members.map((place) => ids[place]!)),
    contested: [...rowsByPath]
      .map(([path, rows]) => ({ path, rows: [...rows] }))
      .sort((a, b) => b.rows.length - a.rows.length || (a.path < b.path ? -1 : 1)),
  };
}
