/** Rows by their places in a list whose order breaks ties. */
export interface Constraints {
  /** `hinders[a]` holds each row that does not merge once `a` has landed. */
  hinders: Set<number>[];
  /** The row that each is stacked on. */
  baseOf: (number | undefined)[];
}

/** The search is over subsets, so each row more doubles its cost. */
const LARGEST_EXACT_COMPONENT = 16;

/** Groups of the rows `0…size` that the links connect, each in ascending order. */
export function componentsOf(size: number, links: [number, number][]): number[][] {
  const neighbours = Array.from({ length: size }, (): number[] => []);
  for (const [a, b] of links) {
    neighbours[a]!.push(b);
    neighbours[b]!.push(a);
  }
  const unplaced = new Set(neighbours.keys());
  const components: number[][] = [];
  for (const start of unplaced) {
    const members = new Set([start]);
    for (const member of members) {
      unplaced.delete(member);
      for (const neighbour of neighbours[member]!) members.add(neighbour);
    }
    components.push([...members].sort((a, b) => a - b));
  }
  return components;
}

/** A set can land when one of its rows can come last after the others, which can land too. */
function largestExactly(members: number[], { hinders, baseOf }: Constraints): number[] {
  // The first row has the highest bit, so that of two equally large sets the greater number has the earlier rows.
  const bit = (row: number): number => 1 << (members.length - 1 - members.indexOf(row));
  const rows = members.map((row) => ({
    own: bit(row),
    hinderedBy: members.reduce((mask, other) => (hinders[other]!.has(row) ? mask | bit(other) : mask), 0),
    base: baseOf[row] === undefined ? 0 : bit(baseOf[row]),
  }));
  const sizes = new Int8Array(1 << members.length).fill(-1);
  sizes[0] = 0;
  let best = 0;
  for (let set = 0; set < sizes.length; set++) {
    const size = sizes[set]!;
    if (size < 0) continue;
    if (size >= sizes[best]!) best = set;
    for (const { own, hinderedBy, base } of rows) {
      if (!(set & (own | hinderedBy)) && (set & base) === base) sizes[set | own] = size + 1;
    }
  }
  return members.filter((row) => best & bit(row));
}

/** Lands the row that shuts out the fewest of those left, again and again. */
function largestGreedily(members: number[], { hinders, baseOf }: Constraints): number[] {
  const left = new Set(members);
  const chosen = new Set<number>();
  for (;;) {
    let best: { row: number; cost: number } | undefined;
    for (const row of left) {
      if (baseOf[row] !== undefined && !chosen.has(baseOf[row])) continue;
      let cost = 0;
      for (const other of hinders[row]!) if (left.has(other)) cost++;
      if (!best || cost < best.cost) best = { row, cost };
      if (cost === 0) break;
    }
    if (!best) return [...chosen];
    chosen.add(best.row);
    for (const gone of [best.row, ...hinders[best.row]!]) left.delete(gone);
  }
}

/** Each row after those that `before` names, and otherwise in the list's order. */
function inOrder(rows: number[], before: (row: number) => (number | undefined)[]): number[] {
  const unplaced = new Set([...rows].sort((a, b) => a - b));
  const ordered: number[] = [];
  const place = (row: number | undefined): void => {
    if (row === undefined || !unplaced.delete(row)) return;
    for (const earlier of before(row)) place(earlier);
    ordered.push(row);
  };
  for (const row of unplaced) place(row);
  return ordered;
}

/** The order that lands the most rows, as far as pairs can tell, and the rows that it leaves over. */
export function planTrain(constraints: Constraints): { landing: number[]; leftOver: number[] } {
  const { hinders, baseOf } = constraints;
  const links = hinders.flatMap((others, row) =>
    [...others, baseOf[row] ?? row].map((other): [number, number] => [row, other]),
  );
  const chosen = new Set(
    componentsOf(hinders.length, links).flatMap((members) =>
      (members.length <= LARGEST_EXACT_COMPONENT ? largestExactly : largestGreedily)(members, constraints),
    ),
  );
  return {
    landing: inOrder([...chosen], (row) => [baseOf[row], ...hinders[row]!]),
    leftOver: inOrder(
      [...hinders.keys()].filter((row) => !chosen.has(row)),
      (row) => [baseOf[row]],
    ),
  };
}
