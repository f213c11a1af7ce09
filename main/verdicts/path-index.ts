import type { BytePath } from '../git/paths';
import { ABSENT, type PathChange, type Version } from '../git/tree-diffs';
import type { Commit, Graph } from '../history/graph';
import type { Line } from '../history/line';
import type { Workbench } from '../history/workbench';
import { remembered } from '../system/remembered';

export interface Touch {
  commit: Commit;
  path: BytePath;
  version: Version;
}

/** A run of first parents. Every commit is on exactly one. */
interface Chain {
  /** The first parent of its oldest commit. */
  continuesAt?: Commit;
}

interface PathHistory {
  touches: Touch[];
  /** Each sorted by rank. Dropped when a touch is added. */
  byChain?: Map<Chain, Touch[]>;
}

const MOST_RENAME_GUESSES = 20;

function lastUpTo(touches: Touch[], rank: number): Touch | undefined {
  let [low, high] = [0, touches.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (touches[middle]!.commit.rank <= rank) low = middle + 1;
    else high = middle;
  }
  return touches[low - 1];
}

/** Which commits of the targets touched each path, and what they left there. It grows as far back as it is asked to. */
export class PathIndex {
  private readonly chains: Chain[] = [];
  private readonly paths = new Map<BytePath, PathHistory>();
  private readonly changes = new Map<Commit, PathChange[]>();
  private readonly guesses = new Map<Touch, BytePath[]>();
  private readonly coverage = new Map<Line, { floor: number; ready: Promise<unknown> }>();

  constructor(
    private readonly bench: Workbench,
    graph: Graph,
    trunk: Commit,
  ) {
    for (const start of [trunk, ...[...graph.commits].reverse()]) {
      const chain: Chain = {};
      let at: Commit | undefined = start;
      for (; at && !this.chains[at.rank]; at = graph.firstParent(at)) this.chains[at.rank] = chain;
      chain.continuesAt = at;
    }
  }

  /** Indexes every commit that arrived on the line after position `floor`. */
  async cover(line: Line, floor: number): Promise<void> {
    const covered = remembered(this.coverage, line, () => ({
      floor: line.commits.length - 1,
      ready: Promise.resolve(),
    }));
    if (floor < covered.floor) {
      const added = line.arrivedBetween(floor, covered.floor).map((commit) => this.add(commit));
      covered.floor = floor;
      covered.ready = Promise.all([covered.ready, ...added]);
    }
    await covered.ready;
  }

  /** What an indexed commit changed against its first parent. */
  changesOf(commit: Commit): PathChange[] {
    return this.changes.get(commit) ?? [];
  }

  touchesOf(path: BytePath): Touch[] {
    return this.paths.get(path)?.touches ?? [];
  }

  /** The newest indexed touch of a path along a commit's first parents. */
  lastTouch(path: BytePath, commit: Commit): Touch | undefined {
    const history = this.paths.get(path);
    if (!history) return undefined;
    history.byChain ??= this.groupByChain(history.touches);
    for (let at: Commit | undefined = commit; at; at = this.chains[at.rank]!.continuesAt) {
      const touch = lastUpTo(history.byChain.get(this.chains[at.rank]!) ?? [], at.rank);
      if (touch) return touch;
    }
    return undefined;
  }

  /** Where a touch deleted a file, the new files of that commit that it may have become. */
  renameGuesses(touch: Touch): BytePath[] {
    if (touch.version !== ABSENT) return [];
    return remembered(this.guesses, touch, () => {
      const changes = this.changesOf(touch.commit);
      const old = changes.find(({ path }) => path === touch.path)?.from;
      const added = changes.filter(({ from }) => from === ABSENT);
      const name = `/${touch.path.split('/').at(-1)}`;
      const identical = added.filter(({ to }) => to === old);
      const plausible =
        added.length <= MOST_RENAME_GUESSES ? added : added.filter(({ path }) => `/${path}`.endsWith(name));
      return (identical.length > 0 ? identical : plausible).map(({ path }) => path);
    });
  }

  private groupByChain(touches: Touch[]): Map<Chain, Touch[]> {
    const byChain = new Map<Chain, Touch[]>();
    for (const touch of touches.sort((a, b) => a.commit.rank - b.commit.rank)) {
      remembered(byChain, this.chains[touch.commit.rank]!, () => []).push(touch);
    }
    return byChain;
  }

  private async add(commit: Commit): Promise<void> {
    const [parent] = commit.parentOids;
    if (!parent) return;
    const changes = await this.bench.diff(parent, commit.oid);
    if (this.changes.has(commit)) return;
    this.changes.set(commit, changes);
    for (const { path, to } of changes) {
      const history = remembered(this.paths, path, (): PathHistory => ({ touches: [] }));
      history.touches.push({ commit, path, version: to });
      history.byChain = undefined;
    }
  }
}
