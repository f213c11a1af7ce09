import { existsSync } from 'node:fs';
import { holdersOf } from '../../shared/holder-words';
import type { HolderReading } from '../holders/read-holders';
import type { WatchedFolder } from '../holders/scene';
import { agentFolders, readSignatures, signatureOf, taskFolders } from '../holders/watch';
import type { Reading } from '../status/reading';
import { processExists } from '../system/processes';
import { FolderWatch } from './folder-watch';
import type { LiveRepository } from './live-repository';

const BEAT_MS = 1000;
const AFTER_TRACE_MS = 40;
/** A scan rests this many times its own length: long while nothing happens, short while agents leave traces. */
const REST = { idle: 1000, idleAtLeastMs: 3000, idleAtMostMs: 30_000, busy: 8 };

/** The signature of the holders that a reading shows. */
function shownSignature({ document, inventory }: Reading): string {
  const sessions = new Map(document.rows.map(({ id, session }) => [id, session]));
  const holders: HolderReading['holders'] = new Map();
  for (const { path } of inventory.worktrees) {
    const session = sessions.get(path);
    holders.set(path, session === null ? null : holdersOf(session).map((holder) => ({ ...holder, others: undefined })));
  }
  return signatureOf({ holders } as HolderReading);
}

function pidsOf({ document }: Reading): number[] {
  const holders = document.rows.flatMap(({ session }) => holdersOf(session));
  return holders.flatMap(({ pid, status }) => (status !== 'unknown' && pid) || []);
}

/** Notices, without git, that an agent has come, gone or changed its state, and has its repository read again. */
export class Pulse {
  private readonly watches = new Map<string, FolderWatch>();
  private readonly beat = setInterval(() => this.check(), BEAT_MS).unref();
  private readonly differences = new WeakMap<LiveRepository, string>();
  private planned?: NodeJS.Timeout;
  private traced = false;
  private stopped = false;
  private last = { endedAt: 0, tookMs: 0 };

  constructor(private readonly repositories: () => LiveRepository[]) {}

  stop(): void {
    this.stopped = true;
    clearInterval(this.beat);
    clearTimeout(this.planned);
    this.watchOnly([]);
  }

  private check(): void {
    for (const repository of this.repositories()) repository.nudgeIfDue();
    const rest = Math.min(Math.max(this.last.tookMs * REST.idle, REST.idleAtLeastMs), REST.idleAtMostMs);
    const died = this.repositories().some(({ reading }) => reading && !pidsOf(reading).every(processExists));
    if (died || performance.now() - this.last.endedAt >= rest) this.plan();
  }

  private plan(): void {
    if (this.planned || this.stopped) return;
    const rest = this.last.endedAt + Math.min(this.last.tookMs * REST.busy, BEAT_MS) - performance.now();
    const run = async (): Promise<void> => {
      const started = performance.now();
      // What a scan cannot read, the next reading reports.
      const scanned = await this.scan().catch(() => true);
      if (scanned) this.last = { endedAt: performance.now(), tookMs: performance.now() - started };
      this.planned = undefined;
      if (this.traced) this.plan();
    };
    this.planned = setTimeout(() => void run(), Math.max(rest, AFTER_TRACE_MS)).unref();
  }

  /** Returns whether there was any reading to compare with. */
  private async scan(): Promise<boolean> {
    // Where a watch has failed, no trace would ever come.
    const search = this.traced || [...this.watches.values()].some(({ failure }) => failure);
    this.traced = false;
    for (const repository of this.repositories()) repository.noticeMoves();
    const read = this.repositories().flatMap((live) => (live.reading ? [{ live, ...live.reading }] : []));
    const [first] = read;
    if (!first) return false;
    this.watchOnly([...agentFolders(first.settings), ...read.flatMap(({ inventory }) => taskFolders(inventory))]);
    const signatures = await readSignatures(read, { search });
    for (const [i, { live, ...reading }] of read.entries()) {
      const shown = shownSignature(reading);
      const difference = shown === signatures[i] ? '' : shown + signatures[i];
      // A difference that a new reading did not end must not start git on every beat.
      if (difference && difference !== this.differences.get(live)) live.nudge();
      this.differences.set(live, difference);
    }
    return true;
  }

  private watchOnly(folders: WatchedFolder[]): void {
    const present = new Map(folders.filter(({ path }) => existsSync(path)).map((folder) => [folder.path, folder]));
    for (const [path, watch] of this.watches) {
      if (present.has(path) && !watch.active) watch.reconsider();
      if (present.has(path)) continue;
      watch.close();
      this.watches.delete(path);
    }
    for (const { path, recursive } of present.values()) {
      if (this.watches.has(path)) continue;
      const readSkipped = async () => (below: string) => !recursive && below.includes('/');
      this.watches.set(path, new FolderWatch(path, { readSkipped, onChange: () => this.trace() }));
    }
  }

  private trace(): void {
    this.traced = true;
    this.plan();
  }
}
