import type { Conflict, RowOrder } from '../../shared/order';
import type { BytePath } from '../git/paths';
import type { Prediction } from './drivers';
import { type Entrant, mergeEntrant } from './entrants';
import type { FileFinding } from './file-merges';
import { type Footprint, readFootprint } from './footprints';
import { findMeetings, inRounds, type Meeting } from './meetings';
import { findingOfFiles } from './plain-merge';
import { type Simulator, type Tip, unlessGitFails } from './simulator';

/** An entrant that does not conflict with the trunk. */
export interface Rider extends Entrant {
  /** The trunk once it has landed. */
  landed: Tip;
  footprint: Footprint;
}

export interface Matrix {
  riders: Rider[];
  /** By places in `riders`: each row that does not surely merge once this one has landed. */
  hinders: Set<number>[];
  /** By row id, for every entrant. */
  orders: Map<string, RowOrder>;
}

/** Says what went wrong, for which rows. */
export type OnFailure = (ids: string[], error: unknown) => void;

type PairOutcome = Prediction & { conflict?: Conflict };

/** Lands one entrant alone. `tip` and `bases` are what merges after other rows: replayed edits start anew from the trunk. */
export async function landOnTrunk(
  entrant: Entrant,
  trunk: Tip,
  simulator: Simulator,
): Promise<Prediction & { landing?: Pick<Rider, 'tip' | 'bases' | 'landed'> }> {
  const outcome = await mergeEntrant(simulator, entrant, entrant.trunk);
  if (outcome.conflict) return outcome;
  const merged = await outcome.landed();
  if (entrant.trunk.oid === trunk.oid)
    return { ...outcome, landing: { tip: entrant.tip, bases: entrant.bases, landed: merged } };
  const replayed = simulator.commit(merged.tree, [trunk], merged.writeTree);
  return { ...outcome, landing: { tip: replayed, bases: [trunk], landed: replayed } };
}

/** Merging `second` after `first`, where they meet only in these files. */
async function predictEdits(
  { files, drivers }: Simulator,
  first: Rider,
  second: Rider,
  paths: BytePath[],
): Promise<Prediction> {
  const judge = async (path: BytePath): Promise<FileFinding & { path: BytePath }> => {
    const { base, own } = second.footprint.edits.get(path)!;
    return { ...(await files.judge({ base, ours: first.footprint.edits.get(path)!.landed, theirs: own })), path };
  };
  return drivers.predict(findingOfFiles(await Promise.all(paths.map(judge))));
}

function isClean({ conflict, undetermined }: Prediction): boolean {
  return !conflict && !undetermined;
}

/** The attributes that a row brings would decide the merges after it, which are predicted with today's. */
function withAttributesLast(riders: Rider[]): Rider[] {
  const last = new Set(
    riders.filter(({ footprint }) => footprint.paths.some((path) => `/${path}`.endsWith('/.gitattributes'))),
  );
  return [...riders.filter((rider) => !last.has(rider)), ...last];
}

/** Merges each entrant with the trunk, and then with each other one that it can meet. */
export async function computeMatrix(
  entrants: Entrant[],
  trunk: Tip,
  { simulator, onFailure }: { simulator: Simulator; onFailure: OnFailure },
): Promise<Matrix> {
  const orders = new Map<string, RowOrder>(entrants.map(({ id, snapshot }) => [id, { conflicts_with: [], snapshot }]));
  const leaveOpen = (id: string, open: NonNullable<RowOrder['undetermined']>[number]): void => {
    (orders.get(id)!.undetermined ??= []).push(open);
  };

  /** Whether the commits alone, landed in this order, would conflict. */
  const commitsConflict = async (...rows: Entrant[]): Promise<boolean> => {
    if (rows.every(({ tip, committed }) => tip.oid === committed?.tip.oid)) return true;
    if (!rows.every(({ committed }) => committed)) return false;
    const [first, second] = rows.map((row) => ({ ...row, ...row.committed! }));
    const outcome = await mergeEntrant(simulator, first!, trunk);
    if (outcome.conflict || !second) return outcome.conflict !== undefined;
    return (await mergeEntrant(simulator, second, await outcome.landed(), first!.own)).conflict !== undefined;
  };

  const board = async (entrant: Entrant): Promise<Rider | undefined> => {
    const { conflict, undetermined, landing } = await landOnTrunk(entrant, trunk, simulator);
    if (conflict)
      orders.get(entrant.id)!.trunk_conflict = { ...conflict, uncommitted: !(await commitsConflict(entrant)) };
    if (undetermined) leaveOpen(entrant.id, undetermined);
    return landing && { ...entrant, ...landing, footprint: await readFootprint(simulator, landing, trunk) };
  };
  const boarded = await Promise.all(
    entrants.map((entrant) =>
      board(entrant).catch((error: unknown) => {
        onFailure([entrant.id], error);
        leaveOpen(entrant.id, { paths: [], cause: 'unreadable' });
      }),
    ),
  );
  const riders = withAttributesLast(boarded.flatMap((rider) => rider ?? []));

  const meetings = findMeetings(riders);
  const after = async (first: Rider, second: Rider, { edited: paths }: Meeting): Promise<PairOutcome> => {
    try {
      const { conflict, undetermined } =
        (paths && (await predictEdits(simulator, first, second, paths).catch(unlessGitFails))) ??
        (await mergeEntrant(simulator, second, first.landed, first.own));
      return {
        undetermined,
        conflict: conflict && { ...conflict, uncommitted: !(await commitsConflict(first, second)) },
      };
    } catch (error) {
      onFailure([first.id, second.id], error);
      return { undetermined: { paths: [], cause: 'unreadable' } };
    }
  };
  const outcomes: [PairOutcome, PairOutcome][] = [];
  for (const round of inRounds(meetings, riders)) {
    const bothWays = round.map((meeting) => {
      const [first, second] = [riders[meeting.first]!, riders[meeting.second]!];
      return Promise.all([after(first, second, meeting), after(second, first, meeting)]);
    });
    outcomes.push(...(await Promise.all(bothWays)));
  }

  const hinders = riders.map(() => new Set<number>());
  for (const [i, { first, second }] of meetings.entries()) {
    const [forwards, backwards] = outcomes[i]!;
    const sides = [
      [first, second, forwards, backwards],
      [second, first, backwards, forwards],
    ] as const;
    for (const [self, other, ifFirst, ifSecond] of sides) {
      const [id, row] = [riders[self]!.id, riders[other]!.id];
      if (!isClean(ifFirst)) hinders[self]!.add(other);
      const conflict = ifFirst.conflict ?? ifSecond.conflict;
      const open = ifFirst.undetermined ?? ifSecond.undetermined;
      const only = isClean(ifSecond) ? 'if_first' : isClean(ifFirst) ? 'if_second' : undefined;
      if (conflict) orders.get(id)!.conflicts_with.push({ row, ...conflict, only });
      else if (open) leaveOpen(id, { row, ...open });
    }
  }
  return { riders, hinders, orders };
}
