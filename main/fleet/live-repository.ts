import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { toErrorBody } from '../../shared/errors';
import type { WatchedRepository } from '../../shared/fleet';
import type { ReadingPhase, StatusDocument } from '../../shared/status';
import { readThreshold, settingsThreshold } from '../holders/threshold';
import { readStatus } from '../status/read-status';
import type { Reading } from '../status/reading';
import { named } from './membership';
import { inTurn } from './read-fleet';
import { recall, remember } from './remembered';
import { RepositoryWatch } from './repository-watch';
import { Rereader } from './rereader';

const QUICK_MS = 2000;
/** Repositories that were quick to read take turns among themselves, so that slow ones cannot keep them waiting. */
const inQuickTurn = pLimit(3);

const POLL_SECONDS = 15;
const REMEMBER_AFTER_MS = 5000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5 * 60_000;

/** When work that is only recent now will count as abandoned, which no file announces. */
async function nextAbandonment({ document, inventory, settings }: Reading): Promise<number> {
  const recent = document.rows.flatMap(
    ({ uncommitted: work }) => (work?.standing === 'recent' && work.oldest_change) || [],
  );
  if (recent.length === 0) return Infinity;
  const { seconds } = await readThreshold(inventory.repo.path, settings).catch(() => settingsThreshold(settings));
  return Math.min(...recent.map(Date.parse)) + (seconds + 1) * 1000;
}

/** One repository, kept current. */
export class LiveRepository {
  state: WatchedRepository;
  /** The latest that succeeded, unless a later one failed. */
  reading?: Reading;
  private readonly rereader = new Rereader((signal) => (this.quick ? inQuickTurn : inTurn)(() => this.read(signal)));
  private readonly watch = new RepositoryWatch(() => this.rereader.soon());
  /** When to read again though nothing has changed. */
  private dueAt = Infinity;
  /** Readings in a row that failed, and that left a row unknown. */
  private failures = 0;
  private doubts = 0;
  private quick = false;
  private retrying?: NodeJS.Timeout;
  private remembering?: NodeJS.Timeout;

  constructor(
    readonly path: string,
    private readonly publish: (repository: WatchedRepository) => void,
  ) {
    this.state = recall(path) ?? { ...named(path), phase: 'loading' };
  }

  /** Reads everything again at once, trusting no watch. */
  refresh(): Promise<void> {
    this.watch.distrust();
    this.watch.retry();
    return this.rereader.now();
  }

  /** Reads again, but not the files of worktrees that are untouched. */
  nudge(): void {
    this.rereader.soon();
  }

  nudgeIfDue(): void {
    if (Date.now() < this.dueAt) return;
    this.dueAt = Infinity;
    this.nudge();
  }

  /** Looks, without git, for what no watch reports: a folder above a worktree that was moved. */
  noticeMoves(): void {
    const worktrees = this.reading?.inventory.worktrees.filter(({ fault }) => !fault) ?? [];
    const moved = this.watch.rejoin() || worktrees.some(({ path, exists }) => exists !== existsSync(path));
    const returned = this.state.error?.code === 'not_found' && existsSync(this.path);
    if (moved) this.watch.distrust();
    if (moved || returned) this.nudge();
  }

  async stop(): Promise<void> {
    await this.rereader.stop();
    this.watch.close();
    clearTimeout(this.retrying);
    if (this.remembering) await this.save();
  }

  private async read(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const read_at = new Date().toISOString();
    const started = performance.now();
    this.dueAt = Infinity;
    try {
      const reading = await this.readWhatChanged(signal);
      const abandonment = await nextAbandonment(reading);
      signal.throwIfAborted();
      this.reading = reading;
      this.quick = performance.now() - started < QUICK_MS;
      this.failures = 0;
      this.watch.follow(reading);
      const polling =
        this.watch.failure && `${this.watch.failure} The repository is read every ${POLL_SECONDS} seconds instead.`;
      this.dueAt = Math.min(abandonment, polling ? Date.now() + POLL_SECONDS * 1000 : Infinity);
      this.show({ phase: 'complete', document: reading.document, read_at, polling });
      this.remembering ??= setTimeout(() => void this.save(), REMEMBER_AFTER_MS).unref();
      // What is unknown may have been caught halfway through a change.
      if (!reading.document.rows.some(({ dirty, verdicts }) => dirty === null || verdicts === null)) this.doubts = 0;
      else if (this.doubts < 2) this.retry(this.doubts++);
    } catch (error) {
      if (signal.aborted) return;
      // Git fails for a moment while an agent removes a worktree, so one failure is not shown.
      const passing = this.reading && this.failures === 0;
      this.retry(this.failures++);
      if (passing) return;
      this.reading = undefined;
      // The watches stay, as they tell when it is mended.
      this.watch.distrust();
      this.show({ phase: 'failed', error: toErrorBody(error), read_at });
    }
  }

  private async readWhatChanged(signal: AbortSignal): Promise<Reading> {
    const onPartial = (document: StatusDocument, phase: ReadingPhase): void => {
      if (!signal.aborted) this.showPartial(document, phase);
    };
    const untouched = this.watch.begin();
    const reading = await readStatus(this.path, { signal, untouched, onPartial });
    if (!this.watch.contradicts(reading, untouched)) return reading;
    this.watch.distrust();
    return readStatus(this.path, { signal, untouched: this.watch.begin(), onPartial });
  }

  /** A first reading paints as it comes. A later one shows its edits early, and blanks nothing that is known. */
  private showPartial(document: StatusDocument, phase: ReadingPhase): void {
    const { phase: shownPhase, document: shown } = this.state;
    if (phase === 'complete' || shownPhase === 'remembered') return;
    if (shownPhase !== 'complete' || !shown) return this.show({ phase, document });
    const fresh = new Map(document.rows.map((row) => [row.id, row]));
    const rows = shown.rows.map((row) => {
      const { head, dirty, unsafe_reasons } = fresh.get(row.id) ?? row;
      return head === row.head && dirty && !isDeepStrictEqual(dirty, row.dirty)
        ? { ...row, dirty, unsafe_reasons }
        : row;
    });
    if (rows.some((row, i) => row !== shown.rows[i])) this.show({ ...this.state, document: { ...shown, rows } });
  }

  private show(state: Omit<WatchedRepository, 'path' | 'name'>): void {
    this.publish((this.state = { ...named(this.path), ...state }));
  }

  private retry(earlier: number): void {
    clearTimeout(this.retrying);
    const delay = Math.min(FIRST_RETRY_MS * 4 ** earlier, LONGEST_RETRY_MS);
    this.retrying = setTimeout(() => this.nudge(), delay).unref();
  }

  private async save(): Promise<void> {
    clearTimeout(this.remembering);
    this.remembering = undefined;
    if (this.state.phase === 'complete') await remember(this.state);
  }
}
