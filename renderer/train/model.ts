import type { Conflict, Train, TrainStep, Undetermined } from '../../shared/order';
import type { Row } from '../../shared/status';
import { groupBy } from '../kit/sets';

/** The trunk's tip (no `step`) or a row that lands, with the rows that it keeps off the train. */
export interface Stop {
  step?: TrainStep;
  blocks: TrainStep[];
}

/** A row that is blocked by a blocked row hangs at the same stop as that row. */
export function stopsOf({ steps }: Train): Stop[] {
  const byRow = new Map(steps.map((step) => [step.row, step]));
  const stopFor = (step: TrainStep): string | undefined => {
    const seen = new Set<TrainStep>();
    let current: TrainStep | undefined = step;
    while (current?.outcome === 'blocked' && !seen.has(current)) {
      seen.add(current);
      current = current.blocked_by === undefined ? undefined : byRow.get(current.blocked_by);
    }
    return current?.outcome === 'lands' ? current.row : undefined;
  };
  const blocked = groupBy(
    steps.filter(({ outcome }) => outcome === 'blocked'),
    stopFor,
  );
  const landing = steps.filter(({ outcome }) => outcome === 'lands');
  return [undefined, ...landing].map((step) => ({ step, blocks: blocked.get(step?.row) ?? [] }));
}

export type CellKind = 'committed' | 'uncommitted' | 'unknown';

export interface Cell {
  column: number;
  kind: CellKind;
  paths: string[];
}

/** A line of a triangular matrix: a row, and where it does not merge cleanly with the rows above it. */
export interface MatrixLine {
  row: Row;
  cells: Cell[];
}

export function kindOf({ uncommitted }: Conflict): CellKind {
  return uncommitted ? 'uncommitted' : 'committed';
}

/** Breadth first from the row with the fewest conflicts, which keeps the marks near the names. */
function nearNeighbours(members: Row[]): Row[] {
  const degree = ({ order }: Row) => order?.conflicts_with.length ?? 0;
  const sorted = [...members].sort((a, b) => degree(a) - degree(b) || (a.id < b.id ? -1 : 1));
  const rank = new Map(sorted.map(({ id }, index) => [id, index]));
  const placed = new Set<number>();
  for (let start = 0; start < sorted.length; start++) {
    if (placed.has(start)) continue;
    const reached = new Set([start]);
    for (const index of reached) {
      placed.add(index);
      const next = (sorted[index]!.order?.conflicts_with ?? []).flatMap(({ row }) => rank.get(row) ?? []);
      for (const other of next.sort((a, b) => a - b)) if (!placed.has(other)) reached.add(other);
    }
  }
  return [...placed].map((index) => sorted[index]!);
}

const WEIGHT: Record<CellKind, number> = { unknown: 0, uncommitted: 1, committed: 2 };

/** A pair may be on record from one side only, or differently from each: the cell shows the graver. */
export function matrixOf(members: Row[]): MatrixLine[] {
  const rows = nearNeighbours(members);
  const place = new Map(rows.map(({ id }, index) => [id, index]));
  const cells = rows.map(() => new Map<number, Cell>());
  rows.forEach(({ order }, index) => {
    const pairs = [
      ...(order?.conflicts_with ?? []).map((conflict) => ({ ...conflict, kind: kindOf(conflict) })),
      ...(order?.undetermined ?? []).map((pair) => ({ ...pair, kind: 'unknown' as const })),
    ];
    for (const { row, kind, paths } of pairs) {
      const other = row === undefined ? undefined : place.get(row);
      if (other === undefined) continue;
      const [column, line] = [Math.min(index, other), cells[Math.max(index, other)]!];
      const known = line.get(column);
      if (!known || WEIGHT[kind] > WEIGHT[known.kind]) line.set(column, { column, kind, paths });
    }
  });
  return rows.map((row, index) => ({ row, cells: [...cells[index]!.values()].sort((a, b) => a.column - b.column) }));
}

export interface Unpredicted {
  row: Row;
  /** Absent when the row itself could not be read, or not all of it. */
  merge?: Undetermined;
}

export interface Collisions {
  components: MatrixLine[][];
  withTrunk: Row[];
  unpredicted: Unpredicted[];
  clean: Row[];
}

export function collisionsOf(rows: Row[], { components }: Train): Collisions {
  const byId = new Map(rows.map((row) => [row.id, row]));
  const groups = components.map((ids) => ids.flatMap((id) => byId.get(id) ?? [])).filter(({ length }) => length > 1);
  const unpredicted = new Map<string, Unpredicted>();
  for (const row of rows) {
    if (row.order === null || row.order?.snapshot === 'partial') unpredicted.set(row.id, { row });
    for (const merge of row.order?.undetermined ?? []) {
      unpredicted.set([row.id, merge.row].sort().join('\0'), { row, merge });
    }
  }
  const involved = new Set([
    ...groups.flat().map(({ id }) => id),
    ...[...unpredicted.values()].flatMap(({ row, merge }) => [row.id, merge?.row]),
  ]);
  return {
    components: groups.map(matrixOf),
    withTrunk: rows.filter(({ order }) => order?.trunk_conflict),
    unpredicted: [...unpredicted.values()],
    clean: rows.filter(
      ({ id, order }) => order && !order.trunk_conflict && !order.conflicts_with.length && !involved.has(id),
    ),
  };
}

/** The other side of the conflict that matters most to a row: the trunk (no `other`), what blocks it, or the first. */
export function firstConflict({ order }: Row): { other?: string; conflict: Conflict } | undefined {
  if (order?.trunk_conflict) return { conflict: order.trunk_conflict };
  const conflict = order?.conflicts_with.find(({ row }) => row === order.blocking?.row) ?? order?.conflicts_with[0];
  return conflict && { other: conflict.row, conflict };
}
