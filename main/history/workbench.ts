import { Blobs } from '../git/blobs';
import { type MergeResult, Merges } from '../git/merge-tree';
import { ScratchStore } from '../git/scratch-store';
import { type PathChange, TreeDiffs } from '../git/tree-diffs';
import type { Repository } from '../inventory/inventory';
import { remembered } from '../system/remembered';
import { Cache, type CacheTable } from '../system/cache';

interface Closable {
  close(): Promise<void>;
}

const MOST_CHANGES_HELD = 50_000;
const MOST_MERGES_HELD = 4000;

/** What one reading asks git about objects: a scratch store, the processes that work in it, and the cache. */
export class Workbench {
  readonly store: ScratchStore;
  readonly cache: Cache;
  readonly blobs: Blobs;
  private readonly sessions: Closable[] = [];
  private readonly treeDiffs: TreeDiffs;
  private readonly storedDiffs: CacheTable<PathChange[]>;
  private readonly diffs = new Map<string, Promise<PathChange[]>>();
  private readonly mergers = new Map<string, Merges>();
  private readonly merges = new Map<string, Promise<MergeResult>>();
  private changesHeld = 0;

  constructor(
    readonly repo: Repository,
    useCache = true,
  ) {
    this.store = new ScratchStore(repo);
    // A shallow history can deepen, which changes answers without changing any id.
    this.cache = new Cache([repo.commonDir, repo.gitVersion], useCache && !repo.shallow);
    this.storedDiffs = this.cache.table('diffs', 16);
    this.blobs = this.keep(new Blobs(() => this.store.place));
    this.treeDiffs = this.keep(new TreeDiffs(() => this.store.place));
  }

  /** Closes a session together with the workbench. */
  keep<Session extends Closable>(session: Session): Session {
    this.sessions.push(session);
    return session;
  }

  diff(from: string, to: string): Promise<PathChange[]> {
    const key = from + to;
    return remembered(this.diffs, key, async () => {
      const reverse = await this.diffs.get(to + from);
      if (reverse) return reverse.map((change) => ({ path: change.path, from: change.to, to: change.from }));
      const stored = this.storedDiffs.get(key);
      if (stored) return stored;
      const diff = await this.treeDiffs.between(from, to);
      this.storedDiffs.set(key, diff);
      if ((this.changesHeld += diff.length) > MOST_CHANGES_HELD) {
        this.diffs.clear();
        this.changesHeld = 0;
      }
      return diff;
    });
  }

  /** A merge with no attributes, under git's defaults and `overrides`. */
  merge(ours: string, theirs: string, overrides: string[] = []): Promise<MergeResult> {
    const settings = overrides.join(' ');
    const merger = remembered(this.mergers, settings, () => this.keep(new Merges(this.store, overrides)));
    if (this.merges.size >= MOST_MERGES_HELD) this.merges.clear();
    return remembered(this.merges, ours + theirs + settings, () => merger.merge(ours, theirs));
  }

  async close(): Promise<void> {
    const closing = Promise.all(this.sessions.map((session) => session.close()));
    this.cache.save();
    await closing;
    this.store.dispose();
  }
}
