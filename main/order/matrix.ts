import pLimit from 'p-limit';
import type { Conflict, RowOrder } from '../../shared/order';
import type { Entrant } from './entrants';
import type { Footprint, Footprints } from './footprints';
import { editsKey, findMeetings, type Meeting } from './meetings';
import type { Outcome, Simulator, Tip } from './simulator';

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

const MEETINGS_AT_ONCE = 256;

/** Lands one entrant alone. `tip` and `bases` are what merges after other rows: replayed edits start anew from the trunk. */
export async function landOnTrunk(
  entrant: Entrant,
  trunk: Tip,
  simulator: Simulator,
): Promise<Omit<Outcome, 'landed'> & Pick<Rider, 'tip' | 'bases' | 'landed'>> {
  const outcome = await simulator.merge(entrant.trunk, entrant.tip);
  const merged = outcome.landed();
  if (entrant.trunk.oid === trunk.oid) return { ...outcome, tip: entrant.tip, bases: entrant.bases, landed: merged };
  const replayed = simulator.commit(merged.tree, [trunk], merged.write);
  return { ...outcome, tip: replayed, bases: [trunk], landed: replayed };
}

/** Merges each entrant with the trunk, and then with each other one that it can meet. */
export async function computeMatrix(
  entrants: Entrant[],
  trunk: Tip,
  { simulator, footprints, onFailure }: { simulator: Simulator; footprints: Footprints; onFailure: OnFailure },
): Promise<Matrix> {
  const orders = new Map<string, RowOrder>(entrants.map(({ id, snapshot }) => [id, { conflicts_with: [], snapshot }]));
  const leaveOpen = (id: string, open: NonNullable<RowOrder['undetermined']>[number]): void => {
    (orders.get(id)!.undetermined ??= []).push(open);
  };

  /** Whether the commits alone, landed in this order, would conflict. */
  const commitsConflict = async (...rows: Entrant[]): Promise<boolean> => {
    if (rows.every(({ tip, committed }) => tip.oid === committed?.oid)) return true;
    if (!rows.every(({ committed }) => committed)) return false;
    let onto = trunk;
    for (const { committed } of rows) {
      const outcome = await simulator.merge(onto, committed!);
      if (outcome.conflict) return true;
      onto = outcome.landed();
    }
    return false;
  };

  const board = async (entrant: Entrant): Promise<Rider | undefined> => {
    const { conflict, undetermined, tip, bases, landed } = await landOnTrunk(entrant, trunk, simulator);
    if (conflict) {
      orders.get(entrant.id)!.trunk_conflict = { ...conflict, uncommitted: !(await commitsConflict(entrant)) };
      return undefined;
    }
    if (undetermined) leaveOpen(entrant.id, undetermined);
    return { ...entrant, tip, landed, footprint: await footprints.of(tip, bases, trunk, landed) };
  };
  const boarded = await Promise.all(
    entrants.map((entrant) =>
      board(entrant).catch((error: unknown) => {
        onFailure([entrant.id], error);
        leaveOpen(entrant.id, { paths: [], cause: 'unreadable' });
      }),
    ),
  );
  const riders = boarded.flatMap((rider) => rider ?? []);

  const meetings = findMeetings(riders);
  const after = async (
    first: Rider,
    second: Rider,
    { edited: paths }: Meeting,
  ): Promise<{ conflict?: Conflict } & Pick<Outcome, 'undetermined'>> => {
    try {
      const { conflict, undetermined } = await (paths
        ? simulator.mergeEdits(first.landed, second.tip, {
            paths,
            key: editsKey(first.footprint, second.footprint, paths),
          })
        : simulator.merge(first.landed, second.tip));
      return {
        undetermined,
        conflict: conflict && { ...conflict, uncommitted: !(await commitsConflict(first, second)) },
      };
    } catch (error) {
      onFailure([first.id, second.id], error);
      return { undetermined: { paths: [], cause: 'unreadable' } };
    }
  };
  const inTurn = pLimit(MEETINGS_AT_ONCE);
  const outcomes = await Promise.all(
    meetings.map((meeting) =>
      inTurn(() => {
        const [first, second] = [riders[meeting.first]!, riders[meeting.second]!];
        return Promise.all([after(first, second, meeting), after(second, first, meeting)]);
      }),
    ),
  );

  const hinders = riders.map(() => new Set<number>());
  for (const [i, { first, second }] of meetings.entries()) {
    const [forwards, backwards] = outcomes[i]!;
    const sides = [
      [first, second, forwards, backwards],
      [second, first, backwards, forwards],
    ] as const;
    for (const [self, other, ifFirst, ifSecond] of sides) {
      const [id, row] = [riders[self]!.id, riders[other]!.id];
      if (ifFirst.conflict ?? ifFirst.undetermined) hinders[self]!.add(other);
      const conflict = ifFirst.conflict ?? ifSecond.conflict;
      const open = ifFirst.undetermined ?? ifSecond.undetermined;
      const only = ifFirst.conflict ? (ifSecond.conflict ? undefined : 'if_first') : 'if_second';
      if (conflict) orders.get(id)!.conflicts_with.push({ row, ...conflict, only });
      else if (open) leaveOpen(id, { row, ...open });
    }
  }
  return { riders, hinders, orders };
}
