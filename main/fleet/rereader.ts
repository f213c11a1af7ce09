import { setTimeout as sleep } from 'node:timers/promises';

const SETTLE_MS = 10;
const LONGEST_REST_MS = 1000;

/** Runs one reading at a time, so that an older one can never finish after a newer one. `read` must not reject. */
export class Rereader {
  private loop?: Promise<void>;
  private current?: AbortController;
  private wanted = false;
  private stopped = false;
  /** Only the first reading of a burst gives way to newer changes. The later ones finish, so none can starve. */
  private givesWay = false;
  private waiting: (() => void)[] = [];

  constructor(private readonly read: (signal: AbortSignal) => Promise<void>) {}

  /** Something changed. Any number of calls during one reading lead to one more. */
  soon(): void {
    if (this.givesWay) this.current?.abort();
    this.want();
  }

  /** Drops whatever is under way. Resolves when a reading that began after this call has ended. */
  now(): Promise<void> {
    if (this.stopped) return Promise.resolve();
    return new Promise((resolve) => {
      this.waiting.push(resolve);
      this.current?.abort();
      this.want();
    });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.current?.abort();
    await this.loop;
    for (const resolve of this.waiting.splice(0)) resolve();
  }

  private want(): void {
    this.wanted = true;
    if (!this.stopped) this.loop ??= this.run();
  }

  private async run(): Promise<void> {
    await sleep(SETTLE_MS);
    for (let first = true; this.wanted && !this.stopped; first = false) {
      const { signal } = (this.current = new AbortController());
      const started = performance.now();
      this.wanted = false;
      this.givesWay = first && this.waiting.length === 0;
      await this.read(signal);
      this.givesWay = false;
      if (signal.aborted) continue;
      for (const resolve of this.waiting.splice(0)) resolve();
      // Resting as long as we worked leaves the machine to the agents while they write without pause.
      const rest = Math.min(performance.now() - started, LONGEST_REST_MS);
      if (this.wanted && !first) await sleep(rest, undefined, { signal }).catch(() => {});
    }
    this.current = this.loop = undefined;
  }
}
