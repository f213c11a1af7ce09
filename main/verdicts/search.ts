import type { MergeResult } from '../git/merge-tree';
import { isEdit, type PathChange, type Version } from '../git/tree-diffs';
import type { Commit, Graph } from '../history/graph';
import type { Workbench } from '../history/workbench';
import type { CacheTable } from '../system/cache';
import { type Candidate, candidatesFor, floorOf, type Range, startOf } from './candidates';
import { PathIndex, type Touch } from './path-index';
import { EditFilter } from './edit-filter';

/** The difference that `tip` makes to `bases`. */
export interface Change {
  /** Several only where they are the merge bases of a criss-cross history. */
  bases: Commit[];
  tip: Commit;
  /** Merge from `bases[0]` whatever the ancestry says, as a cherry-pick or a revert does. */
  replayed?: boolean;
}

/** What earlier searches for one change found, so that the next looks only at new commits. */
interface Searched {
  found: string[];
  /** Tips in whose history it is not. */
  cleared: string[];
}

/** One search under way. */
interface Trial {
  change: Change;
  changes: PathChange[];
  /** Files that are known not to hold the change. */
  ruledOut: Set<Touch>;
  mergesLeft: number;
  /** What the rounds had no merge left for. It is tried when no round has found the change. */
  passedOver: Candidate[];
}

// A landing usually comes soon after the fork, so the first few candidates are tried alone.
const FIRST_ROUND = 4;
const MOST_FILES_PER_ROUND = 512;
const MOST_MERGES = 48;
const MERGES_PER_ROUND = 8;
const FILES_SIFTED = 4;
const REMEMBERED_TIPS = 6;

function take<Item>(items: Iterator<Item>, amount: number): Item[] {
  const taken: Item[] = [];
  for (let next; taken.length < amount && !(next = items.next()).done;) taken.push(next.value);
  return taken;
}

/** Finds the commit of a line that holds a change. Paths, blobs and lines nominate; only a merge decides. */
export class Search {
  private readonly filter: EditFilter;
  private readonly stored: CacheTable<Searched>;
  private readonly searched = new Map<string, Searched>();
  private pathIndex?: PathIndex;

  constructor(
    readonly bench: Workbench,
    readonly graph: Graph,
    private readonly trunk: Commit,
  ) {
    this.filter = new EditFilter(bench);
    this.stored = bench.cache.table('searches', 8);
  }

  /** With several bases, the paths that differ from them all. */
  async pathsOf({ bases, tip }: Change): Promise<PathChange[]> {
    const diffs = await Promise.all(
      bases.map((base) => (base.tree === tip.tree ? [] : this.bench.diff(base.oid, tip.oid))),
    );
    return diffs.reduce((kept, diff) => {
      const starts = new Map(diff.map(({ path, from }) => [path, from]));
      return kept.filter(({ path, from }) => starts.get(path) === from);
    });
  }

  /** Whether merging the change into `commit` is clean and changes nothing. */
  async holds(commit: Commit, change: Change): Promise<boolean> {
    const { clean, tree } = await this.mergeInto(commit, change);
    return clean && tree === commit.tree;
  }

  async find(change: Change, range: Range): Promise<Commit | undefined> {
    const { line } = range;
    const ids = [change.tip, ...change.bases, ...range.after].map(({ oid }) => oid.slice(0, 20));
    const key = `${ids.join(' ')}${change.replayed ? ' replayed' : ''}${range.atOnce ? ' at once' : ''}`;
    const known = this.searched.get(key) ?? this.stored.get(key) ?? { found: [], cleared: [] };
    const commitsOf = (oids: string[]): Commit[] => oids.flatMap((oid) => this.graph.find(oid) ?? []);
    const proof = commitsOf(known.found).find((commit) => line.contains(commit));
    if (proof || known.cleared.includes(line.tip.oid)) return proof;

    const cleared = commitsOf(known.cleared).map((tip) => this.graph.line(tip));
    const found = await this.search(change, range, (commit) => cleared.some((other) => other.contains(commit)));
    const list = found ? 'found' : 'cleared';
    const updated = { ...known, [list]: [(found ?? line.tip).oid, ...known[list]].slice(0, REMEMBERED_TIPS) };
    this.searched.set(key, updated);
    this.stored.set(key, updated);
    return found;
  }

  private get index(): PathIndex {
    return (this.pathIndex ??= new PathIndex(this.bench, this.graph, this.trunk));
  }

  private async search(
    change: Change,
    range: Range,
    isCleared: (commit: Commit) => boolean,
  ): Promise<Commit | undefined> {
    const [changes] = await Promise.all([this.pathsOf(change), this.index.cover(range.line, floorOf(range))]);
    if (changes.length === 0) {
      const start = startOf(range);
      return !change.replayed && (await this.holds(start, change)) ? start : undefined;
    }
    const trial: Trial = { change, changes, ruledOut: new Set(), mergesLeft: MOST_MERGES, passedOver: [] };
    const candidates = candidatesFor(changes, range, this.index, trial.ruledOut);
    const largestRound = Math.max(FIRST_ROUND, Math.floor(MOST_FILES_PER_ROUND / changes.length));
    for (let size = FIRST_ROUND; trial.mergesLeft > 0; size = Math.min(size * 8, largestRound)) {
      const round = take(candidates, size);
      const fresh = round.filter(({ commit }) => !isCleared(commit));
      const identical = fresh.filter(({ files }) => changes.every(({ to }, i) => to === files[i]![0]!.version));
      const found =
        (await this.confirm(identical.slice(0, 1), trial)) ??
        (await this.confirm(this.rank(await this.sift(fresh, trial), changes), trial));
      if (found) return found;
      if (round.length < size) break;
    }
    return this.confirm(trial.passedOver.splice(0), trial, MOST_MERGES);
  }

  /** Drops the candidates that lack the lines of an edit, starting with the file that has the fewest versions to read. */
  private async sift(candidates: Candidate[], { changes, ruledOut }: Trial): Promise<Candidate[]> {
    const versionsAt = (i: number, among: Candidate[]): Set<Version> =>
      new Set(among.flatMap(({ files }) => files[i]!.map(({ version }) => version)));
    const edits = changes
      .flatMap((edit, i) => {
        const versions = isEdit(edit) ? versionsAt(i, candidates) : new Set();
        versions.delete(edit.to);
        return versions.size > 0 ? [{ edit, i, cost: versions.size }] : [];
      })
      .sort((a, b) => a.cost - b.cost);
    let left = candidates;
    for (const { edit, i } of edits.slice(0, FILES_SIFTED)) {
      const possible = await this.filter.thatMayHold(edit, versionsAt(i, left));
      // A file that is only a guess at a rename may well hold the edit of another path.
      for (const file of left.flatMap(({ files }) => files[i]!)) {
        if (file.path === edit.path && !possible.has(file.version)) ruledOut.add(file);
      }
      left = left.filter(({ files }) => files[i]!.some(({ version }) => possible.has(version)));
    }
    return left;
  }

  /** The earliest first, then those whose own paths are most like the change's. */
  private rank([earliest, ...later]: Candidate[], changes: PathChange[]): Candidate[] {
    if (!earliest) return [];
    const paths = new Set(changes.map(({ path }) => path));
    const scored = later.map((candidate) => {
      const own = this.index.changesOf(candidate.commit);
      const shared = own.filter(({ path }) => paths.has(path)).length;
      return { candidate, likeness: shared / (own.length + paths.size - shared) };
    });
    return [earliest, ...scored.sort((a, b) => b.likeness - a.likeness).map(({ candidate }) => candidate)];
  }

  private async confirm(candidates: Candidate[], trial: Trial, most = MERGES_PER_ROUND): Promise<Commit | undefined> {
    const { change, ruledOut } = trial;
    let merges = 0;
    for (const [i, { commit, files }] of candidates.entries()) {
      if (files.some((options) => options.every((file) => ruledOut.has(file)))) continue;
      if (merges++ === most || trial.mergesLeft === 0) {
        trial.passedOver.push(...candidates.slice(i));
        break;
      }
      trial.mergesLeft--;
      if (await this.holds(commit, change)) return commit;
      // A file that conflicts will conflict again for as long as it stays as it is.
      const conflicted = new Set((await this.mergeInto(commit, change)).paths);
      for (const file of files.flat()) if (conflicted.has(file.path)) ruledOut.add(file);
    }
    return undefined;
  }

  private async mergeInto(commit: Commit, { bases, tip, replayed }: Change): Promise<MergeResult> {
    if (!replayed) return this.bench.merge(commit.oid, tip.oid);
    // Git 2.39 cannot be told a merge base, so both sides become children of it.
    const base = bases[0]!;
    const onBase = ({ tree }: Commit): Promise<string> =>
      this.bench.store.writeCommit({ tree, parents: [base.oid], time: base.committedAt + 1 });
    return this.bench.merge(await onBase(commit), await onBase(tip));
  }
}
