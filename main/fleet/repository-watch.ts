import { statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import pLimit from 'p-limit';
import { readIgnored } from '../git/ignored-list';
import { toBytePath } from '../git/paths';
import type { Changes, ChangesByWorktree } from '../inventory/changes';
import type { Inventory } from '../inventory/inventory';
import { isReadable, type Worktree } from '../inventory/worktrees';
import type { Reading } from '../status/reading';
import { isInside } from '../system/files';
import { FolderWatch } from './folder-watch';

/** Bulk, and what git writes on the way to a change. Merely reading a split index touches its shared part. */
const QUIET_IN_GIT_DIR =
  /^(worktrees\/[^/]+\/)?(objects|lfs|annex|modules|hooks|logs|rr-cache|wt|COMMIT_EDITMSG|(sharedindex\.|fsmonitor|\.watchman-cookie)[^/]*)$|\.lock$/;

/** A status depends on these, besides the files. The folder itself changes with each marker, such as MERGE_HEAD. */
const STAMPED_IN_ADMIN_DIR = ['', 'index', 'HEAD', 'logs/HEAD', 'config.worktree'];
const STAMPED_IN_COMMON_DIR = ['config', 'info/exclude', 'info/attributes'];

function stampOf(folder: string, names: string[]): string {
  try {
    const stats = names.map((name) => statSync(join(folder, name), { throwIfNoEntry: false }));
    return stats.map((found) => `${found?.ino} ${found?.size} ${found?.ctimeMs}`).join();
  } catch {
    return `unreadable at ${performance.now()}`;
  }
}

/** A launch surveys every worktree, and what the user asks meanwhile must not queue behind them all. */
const inBackground = pLimit(2);

interface Watched {
  watch: FolderWatch;
  worktree: Worktree & { adminDir: string };
  /** The worktrees inside it, which have watches of their own. */
  nested: string[];
  /** Of its git files when the latest reading began. Cleared by any change to its files since. */
  stamp?: string;
  changes?: Changes;
}

/** Watches one repository's git dir and worktrees, and knows which worktrees need no new `git status`. */
export class RepositoryWatch {
  private gitDir?: FolderWatch;
  private readonly watched = new Map<string, Watched>();

  constructor(private readonly onChange: () => void) {}

  get failure(): string | undefined {
    return this.all().find(({ failure }) => failure)?.failure;
  }

  /** Call as a reading begins. Returns the earlier changes that still hold. */
  begin(): ChangesByWorktree {
    const untouched: ChangesByWorktree = new Map();
    const common = this.gitDir && stampOf(this.gitDir.root, STAMPED_IN_COMMON_DIR);
    for (const [path, entry] of this.watched) {
      const stamp = `${common} ${stampOf(entry.worktree.adminDir, STAMPED_IN_ADMIN_DIR)}`;
      if (entry.stamp && entry.stamp !== stamp) entry.watch.reconsider();
      if (entry.stamp !== stamp || !entry.watch.active) entry.changes = undefined;
      if (entry.changes) untouched.set(path, entry.changes);
      entry.stamp = stamp;
    }
    return untouched;
  }

  /** Whether the reading shows that reused changes were stale: a branch can move with no trace in its worktree. */
  contradicts({ inventory }: Reading, untouched: ChangesByWorktree): boolean {
    const heads = new Map(inventory.worktrees.filter(isReadable).map(({ path, head }) => [path, head]));
    return [...untouched.keys()].some(
      (path) => !heads.has(path) || heads.get(path) !== this.watched.get(path)?.worktree.head,
    );
  }

  /** Call with each finished reading. */
  follow({ inventory, changes }: Reading): void {
    this.watchGitDir(inventory.repo.commonDir);
    const readable = inventory.worktrees.filter(isReadable);
    const paths = new Set(readable.map(({ path }) => path));
    for (const [path, { watch }] of this.watched) {
      if (paths.has(path)) continue;
      watch.close();
      this.watched.delete(path);
    }
    for (const worktree of readable) {
      const entry = this.watched.get(worktree.path) ?? this.watchWorktree(worktree);
      const read = changes.get(worktree.path);
      const nested = nestedIn(worktree, inventory);
      if (nested.join('\0') !== entry.nested.join('\0')) entry.watch.restart();
      else if (!entry.watch.active) entry.watch.reconsider();
      Object.assign(entry, { worktree, nested, changes: entry.stamp && !(read instanceof Error) ? read : undefined });
    }
  }

  /** Makes the next reading read every worktree. */
  distrust(): void {
    for (const entry of this.watched.values()) entry.stamp = entry.changes = undefined;
  }

  /** Moves each watch whose folder was swapped to the one that is there now. Returns whether there was any. */
  rejoin(): boolean {
    const displaced = this.all().filter((watch) => watch.displaced);
    for (const watch of displaced) watch.restart();
    return displaced.length > 0;
  }

  retry(): void {
    for (const watch of this.all()) if (watch.failure) watch.restart();
  }

  close(): void {
    for (const watch of this.all()) watch.close();
    this.watched.clear();
    this.gitDir = undefined;
  }

  private all(): FolderWatch[] {
    return [...(this.gitDir ? [this.gitDir] : []), ...[...this.watched.values()].map(({ watch }) => watch)];
  }

  private watchGitDir(commonDir: string): void {
    if (this.gitDir?.root === commonDir) return this.gitDir.active ? undefined : this.gitDir.reconsider();
    this.gitDir?.close();
    // A bare repository may keep its worktrees inside itself.
    const isSkipped = (path: string): boolean => QUIET_IN_GIT_DIR.test(path) || this.watched.has(join(commonDir, path));
    this.gitDir = new FolderWatch(commonDir, { readSkipped: async () => isSkipped, onChange: this.onChange });
  }

  private watchWorktree(worktree: Watched['worktree']): Watched {
    const entry: Watched = {
      worktree,
      nested: [],
      watch: new FolderWatch(worktree.path, {
        async readSkipped() {
          // Where git cannot say, the reading reports why, and too much is watched rather than too little.
          const listed = await inBackground(readIgnored, { cwd: worktree.path }).catch(() => []);
          const ignored = listed.map((path) => toBytePath(path.replace(/\/$/, '')));
          const skipped = new Set<string>([...ignored, ...entry.nested, ...(worktree.primary ? ['.git'] : [])]);
          return (path) => skipped.has(path) || path.includes('/.git/');
        },
        onChange: () => {
          entry.stamp = entry.changes = undefined;
          this.onChange();
        },
      }),
    };
    this.watched.set(worktree.path, entry);
    return entry;
  }
}

function nestedIn({ path: outer }: Worktree, { worktrees }: Inventory): string[] {
  return worktrees
    .filter(({ path, exists }) => exists && path !== outer && path.startsWith(outer) && isInside(path, outer))
    .map(({ path }) => toBytePath(relative(outer, path).replaceAll(sep, '/')));
}
