import { type FSWatcher, readdirSync, statSync, watch } from 'node:fs';
import { posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../../shared/errors';
import { type BytePath, pathOnDisk } from '../git/paths';
import { errorCode, lstatIfPresent } from '../system/files';

/** Linux watches one folder at a time, so there we choose the folders. The other systems watch a tree natively. */
const NATIVE_TREES = process.platform === 'darwin' || process.platform === 'win32';
const SOON_MS = 50;
const LATER_MS = 5000;
const FOLDERS_PER_TURN = 100;
const MOST_PASSED_OVER = 10_000;
/** Linux drops events without a word once 16,384 are queued. So many in one turn may have been that. */
const FLOOD = 4000;

export interface FolderWatchOptions {
  /** Says which paths, relative to the root and with `/`, to leave alone. Asked again as the tree changes. */
  readSkipped(): Promise<(path: string) => boolean>;
  /** Something changed, or may have changed unseen. */
  onChange(): void;
}

const everyWatch = new Set<FolderWatch>();
let eventsThisTurn = 0;

function countEvent(): void {
  if (eventsThisTurn++ > 0) return;
  setImmediate(() => {
    if (eventsThisTurn > FLOOD) for (const folderWatch of everyWatch) folderWatch.restart();
    eventsThisTurn = 0;
  });
}

function explain(error: unknown): string {
  if (errorCode(error) === 'ENOSPC')
    return "The system's limit on watched folders (fs.inotify.max_user_watches) is reached.";
  return `Watching failed: ${messageOf(error)}`;
}

function identityOf(folder: string): string | undefined {
  try {
    const found = statSync(folder, { throwIfNoEntry: false });
    return found && `${found.dev} ${found.ino}`;
  } catch {
    return undefined;
  }
}

/** Watches a folder and all below it that is not skipped. It need not exist yet. */
export class FolderWatch {
  /** Why it is not watching. It tries again on `restart`. */
  failure?: string;
  private readonly watchers = new Map<string, FSWatcher>();
  private skipped: (path: string) => boolean = () => false;
  private planned?: { at: number; timer: NodeJS.Timeout };
  private surveying = Promise.resolve();
  private restUntil = 0;
  private rootIdentity?: string;
  /** The skipped paths that changed since the last survey, which the next may find no longer skipped. */
  private readonly passedOver = new Set<string>();

  constructor(
    readonly root: string,
    private readonly options: FolderWatchOptions,
  ) {
    everyWatch.add(this);
    this.surveyWithin(0);
  }

  get active(): boolean {
    return this.watchers.has('');
  }

  /** Whether its path leads elsewhere now. A watch stays with its folder, and is not told when one above it moves. */
  get displaced(): boolean {
    return this.active && identityOf(this.root) !== this.rootIdentity;
  }

  /** What is to be skipped may have changed. */
  reconsider(): void {
    this.surveyWithin(LATER_MS);
  }

  restart(): void {
    this.failure = undefined;
    this.drop('');
    this.surveyWithin(0);
  }

  close(): void {
    everyWatch.delete(this);
    clearTimeout(this.planned?.timer);
    this.drop('');
  }

  private get ended(): boolean {
    return !everyWatch.has(this) || this.failure !== undefined;
  }

  private onDisk(path: string): Buffer {
    return pathOnDisk(this.root, path as BytePath);
  }

  private surveyWithin(delay: number): void {
    const at = Math.max(performance.now() + delay, this.restUntil);
    if (this.ended || (this.planned && this.planned.at <= at)) return;
    clearTimeout(this.planned?.timer);
    const start = (): void => {
      this.surveying = this.surveying.then(() => this.survey()).catch((error: unknown) => this.fail(error));
    };
    this.planned = { at, timer: setTimeout(start, at - performance.now()).unref() };
  }

  /** Brings the watched folders in line with those on disk. Each is watched before it is listed, so none slips by. */
  private async survey(): Promise<void> {
    this.planned = undefined;
    if (this.ended) return;
    const started = performance.now();
    this.skipped = await this.options.readSkipped();
    const folders = new Set(['']);
    let unseen = [...this.passedOver].some((path) => !this.skippedPartOf(path));
    let visited = 0;
    this.passedOver.clear();
    for (const folder of folders) {
      if (++visited % FOLDERS_PER_TURN === 0) await nextTurn();
      if (this.ended) return;
      try {
        if (!this.watchers.has(folder)) {
          this.add(folder);
          unseen = true;
        }
        for (const entry of NATIVE_TREES
          ? []
          : readdirSync(this.onDisk(folder), { withFileTypes: true, encoding: 'latin1' })) {
          const path = entry.isDirectory() && posix.join(folder, entry.name);
          if (path && !this.skipped(path)) folders.add(path);
        }
      } catch (error) {
        // The watch on its parent tells when it is back, and git reports a folder that it cannot open.
        if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes(errorCode(error) ?? '')) throw error;
      }
    }
    for (const folder of this.watchers.keys()) if (!folders.has(folder)) this.unwatch(folder);
    this.restUntil = performance.now() + Math.min(2 * (performance.now() - started), LATER_MS);
    if (unseen) this.options.onChange();
  }

  private add(folder: string): void {
    if (!folder) this.rootIdentity = identityOf(this.root);
    const options = { encoding: 'latin1', persistent: false, recursive: NATIVE_TREES } as const;
    const watcher = watch(this.onDisk(folder), options, (kind, name) => this.receive(folder, kind, name ?? ''));
    this.watchers.set(
      folder,
      watcher.on('error', (error) => this.fail(error)),
    );
  }

  private receive(folder: string, kind: string, name: string): void {
    countEvent();
    const path = posix.join(folder, process.platform === 'win32' ? name.replaceAll('\\', '/') : name);
    // Linux tells of a watched root's own end under an empty name, as its path ends with a slash.
    if (!name && !folder) return (this.restart(), this.options.onChange());
    const skipped = this.skippedPartOf(path);
    if (skipped) return this.passOver(skipped);
    this.options.onChange();
    if (posix.basename(path) === '.gitignore') this.surveyWithin(SOON_MS);
    if (kind !== 'rename') return;
    // A folder that was replaced needs a new watch, and a new file may be one that git ignores.
    if (this.watchers.has(path)) this.drop(path);
    this.surveyWithin(this.isFolder(path) ? SOON_MS : LATER_MS);
  }

  private skippedPartOf(path: string): string | undefined {
    if (path === '.') return undefined;
    return this.skipped(path) ? path : this.skippedPartOf(posix.dirname(path));
  }

  private passOver(path: string): void {
    if (this.passedOver.add(path).size > MOST_PASSED_OVER) this.reconsider();
  }

  private isFolder(path: string): boolean {
    try {
      return lstatIfPresent(this.onDisk(path))?.isDirectory() ?? false;
    } catch {
      return false;
    }
  }

  private drop(top: string): void {
    const inside = top && `${top}/`;
    for (const folder of this.watchers.keys()) if (folder === top || folder.startsWith(inside)) this.unwatch(folder);
  }

  private unwatch(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }

  /** Gives its watches back, as the user's editor draws on the same limit. */
  private fail(error: unknown): void {
    this.failure = explain(error);
    this.drop('');
    this.options.onChange();
  }
}
