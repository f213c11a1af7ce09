import { type CommitRecord, readHistory } from '../git/commits';
import type { GitPlace } from '../git/run';
import { remembered } from '../system/remembered';
import { Line } from './line';

export interface Commit extends CommitRecord {
  /** Those of `parentOids` that were read. */
  parents: Commit[];
  /** Its place in an order in which parents come before their children. */
  rank: number;
}

function inParentsFirstOrder(commits: Commit[]): Commit[] {
  const ordered: Commit[] = [];
  // Oldest first, so that the order follows the dates wherever ancestry allows.
  const stack = [...commits];
  while (stack.length > 0) {
    const commit = stack.at(-1)!;
    const unplaced = commit.rank < 0 && commit.parents.find((parent) => parent.rank < 0);
    if (unplaced) stack.push(unplaced);
    else if (stack.pop()!.rank < 0) commit.rank = ordered.push(commit) - 1;
  }
  return ordered;
}

/** History in memory, down to where every branch shares all that is left. */
export class Graph {
  /** By rank. */
  readonly commits: Commit[];
  private readonly byOid = new Map<string, Commit>();
  private readonly lines = new Map<Commit, Line>();

  constructor(records: CommitRecord[]) {
    for (const { oid, tree, parentOids, committedAt, subject } of records) {
      this.byOid.set(oid, { oid, tree, parentOids, committedAt, subject, parents: [], rank: -1 });
    }
    for (const commit of this.byOid.values()) commit.parents = commit.parentOids.flatMap((oid) => this.find(oid) ?? []);
    this.commits = inParentsFirstOrder([...this.byOid.values()]);
  }

  find(oid: string | undefined): Commit | undefined {
    return this.byOid.get(oid ?? '');
  }

  get(oid: string): Commit {
    const commit = this.find(oid);
    if (!commit) throw new Error(`the commit ${oid} is missing or damaged`);
    return commit;
  }

  firstParent(commit: Commit): Commit | undefined {
    return this.find(commit.parentOids[0]);
  }

  /** The history of `tip`, arranged along its first parents. */
  line(tip: Commit): Line {
    return remembered(this.lines, tip, () => new Line(this, tip));
  }
}

/** Whether `ancestor` is `commit` or in its history. */
export function reaches(commit: Commit, ancestor: Commit): boolean {
  const seen = new Set([commit]);
  for (const current of seen) {
    if (current === ancestor) return true;
    for (const parent of current.parents) if (parent.rank >= ancestor.rank) seen.add(parent);
  }
  return false;
}

/** Whether all that is unread lies below one commit of the trunk's line that every tip has. */
function coversEveryFork(graph: Graph, trunk: string, tips: string[]): boolean {
  if (!tips.every((tip) => graph.find(tip))) return false;
  const line = graph.line(graph.get(trunk));
  const floor = tips.reduce((lowest, tip) => Math.min(lowest, line.newestReachedBy(graph.get(tip))), Infinity);
  const isCutOff = (commit: Commit): boolean => commit.parents.length < commit.parentOids.length;
  return floor >= 0 && graph.commits.every((commit) => !isCutOff(commit) || line.contains(commit, floor));
}

/** Reads the history of `tips` only as deep as their oldest fork from `trunk`. */
export async function readGraph(place: GitPlace, trunk: string, otherTips: string[]): Promise<Graph> {
  const tips = [...new Set([trunk, ...otherTips])];
  let graph: Graph | undefined;
  let nextCheck = tips.length;
  const records = await readHistory(place, tips, (read) => {
    if (read.length < nextCheck) return false;
    nextCheck = read.length * 1.5;
    const candidate = new Graph(read);
    if (coversEveryFork(candidate, trunk, tips)) graph = candidate;
    return graph !== undefined;
  });
  return graph ?? new Graph(records);
}
