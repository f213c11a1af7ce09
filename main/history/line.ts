import type { Commit, Graph } from './graph';

/** How a head stands to a line. */
export interface Relation {
  /** The head's commits that the line lacks, parents first. */
  own: Commit[];
  /** The merge bases. None: no history in common. */
  bases: Commit[];
  behind: number;
}

const NOWHERE = -1;

/** A branch's history, arranged along its first parents. A position counts along them from the oldest that was read. */
export class Line {
  readonly commits: Commit[] = [];
  /** The whole history, in the order in which it arrived on the line. */
  readonly arrivals: Commit[] = [];
  /** For each position, how many commits had arrived with it. */
  private readonly arrivedBy: number[] = [];
  private readonly entries: Int32Array;
  private readonly reached: Int32Array;

  constructor(
    graph: Graph,
    readonly tip: Commit,
  ) {
    for (let at: Commit | undefined = tip; at; at = graph.firstParent(at)) this.commits.push(at);
    this.commits.reverse();
    this.entries = new Int32Array(graph.commits.length).fill(NOWHERE);
    this.reached = new Int32Array(graph.commits.length).fill(NOWHERE);

    for (const [position, commit] of this.commits.entries()) {
      const arriving = new Set([commit]);
      for (const current of arriving) {
        this.entries[current.rank] = position;
        for (const parent of current.parents) if (!this.contains(parent)) arriving.add(parent);
      }
      for (const current of [...arriving].sort(byRank)) this.arrivals.push(current);
      this.arrivedBy.push(this.arrivals.length);
      this.reached[commit.rank] = position;
    }
    for (const { rank, parents } of graph.commits) {
      for (const parent of parents) this.reached[rank] = Math.max(this.reached[rank]!, this.reached[parent.rank]!);
    }
  }

  /** The position at which a commit arrived, or -1. */
  entryOf(commit: Commit): number {
    return this.entries[commit.rank]!;
  }

  /** The commit of the line with which `commit` arrived: itself, or a merge. */
  arrivalOf(commit: Commit): Commit {
    return this.commits[this.entryOf(commit)]!;
  }

  contains(commit: Commit, upTo = Infinity): boolean {
    const entry = this.entryOf(commit);
    return entry !== NOWHERE && entry <= upTo;
  }

  /** The newest position in a commit's history, or -1. */
  newestReachedBy(commit: Commit): number {
    return this.reached[commit.rank]!;
  }

  /** The commits that arrived after one position, up to and with another. */
  arrivedBetween(after: number, upTo: number): Commit[] {
    return this.arrivals.slice(this.arrivedBy[after] ?? 0, this.arrivedBy[upTo] ?? 0);
  }

  /** How `head` stands to the line, or to the line as it was at position `upTo`. */
  relate(head: Commit, upTo = this.commits.length - 1): Relation {
    const own: Commit[] = [];
    const shared: Commit[] = [];
    const seen = new Set([head]);
    for (const commit of seen) {
      if (this.contains(commit, upTo)) shared.push(commit);
      else {
        own.push(commit);
        for (const parent of commit.parents) seen.add(parent);
      }
    }

    // The shared history is all up to `floor`, and some commits that arrived later by merges.
    const floor = shared.reduce((newest, commit) => Math.max(newest, this.newestReachedBy(commit)), NOWHERE);
    const late = new Set(shared.filter((commit) => this.entryOf(commit) > floor));
    const superseded = new Set<Commit>();
    for (const commit of late) {
      for (const parent of commit.parents) {
        superseded.add(parent);
        if (this.entryOf(parent) > floor) late.add(parent);
      }
    }
    return {
      own: own.sort(byRank),
      bases: shared.filter((commit) => (late.has(commit) || commit === this.commits[floor]) && !superseded.has(commit)),
      behind: (this.arrivedBy[upTo] ?? 0) - (this.arrivedBy[floor] ?? 0) - late.size,
    };
  }
}

function byRank(a: Commit, b: Commit): number {
  return a.rank - b.rank;
}
