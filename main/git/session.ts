import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { CORES, GitError, type GitPlace, openGit, silenceLimitSeconds } from './run';

/** A git command that answers each question on its input with one record. */
export interface Dialogue<Answer> {
  args: string[];
  /** Makes a reader for one process: it takes output as it comes, and gives the answers that are now complete. */
  reader: () => (chunk: Buffer) => Answer[];
  /** A shorter queue than this does not pay for another process. */
  questionsPerProcess: number;
  /** For a command that holds its output back: a question whose long answer pushes the earlier ones out. */
  filler?: () => Promise<string>;
}

interface Question<Answer> {
  /** With its terminator, one character for each byte. */
  text: string;
  /** Absent for a filler. */
  asker?: { resolve: (answer: Answer) => void; reject: (error: unknown) => void };
}

interface Worker<Answer> {
  child: ChildProcessWithoutNullStreams;
  ended: Promise<unknown>;
  queue: Question<Answer>[];
  heardAt: number;
}

const MOST_WORKERS = Math.min(CORES, 4);
const NUDGE_MS = 250;
// After this many, the cause is the repository rather than one object.
const MOST_DEATHS = 32;

/**
 * Lets many rows each ask their own questions of a few long-lived git processes, whose caches stay warm.
 * Git dies at a question that it cannot answer: that one fails, and the rest go to a new process.
 */
export class GitSession<Answer> {
  private readonly workers = new Set<Worker<Answer>>();
  private unsent: Question<Answer>[] = [];
  private filler?: Promise<string>;
  private nudger?: NodeJS.Timeout;
  private deaths = 0;
  private broken?: unknown;

  /** `place` is asked for only when there is a question. */
  constructor(
    private readonly place: () => GitPlace,
    private readonly dialogue: Dialogue<Answer>,
  ) {}

  ask(text: string): Promise<Answer> {
    return new Promise((resolve, reject) => this.enqueue([{ text, asker: { resolve, reject } }]));
  }

  async close(): Promise<void> {
    this.broken ??= new Error('the reading has ended');
    clearInterval(this.nudger);
    for (const { child } of this.workers) child.kill();
    await Promise.all([...this.workers].map(({ ended }) => ended));
  }

  private enqueue(questions: Question<Answer>[]): void {
    if (this.unsent.length === 0 && questions.length > 0) setImmediate(() => void this.dispatch());
    for (const question of questions) this.unsent.push(question);
  }

  /** Neighbouring questions go to the same process, as they tend to read the same objects. */
  private async dispatch(): Promise<void> {
    try {
      const filler = await (this.filler ??= this.dialogue.filler?.());
      if (this.broken) throw this.broken;
      const load = [...this.workers].reduce((sum, { queue }) => sum + queue.length, this.unsent.length);
      const wanted = Math.min(MOST_WORKERS, Math.floor(load / this.dialogue.questionsPerProcess)) || 1;
      while (this.workers.size < wanted) this.startWorker();
      const fairLoad = Math.ceil(load / this.workers.size);
      for (const worker of [...this.workers].sort((a, b) => a.queue.length - b.queue.length)) {
        const share = this.unsent.splice(0, fairLoad - worker.queue.length);
        if (share.length === 0) continue;
        if (!worker.queue.some(({ asker }) => asker)) worker.heardAt = Date.now();
        this.send(worker, filler ? [...share, { text: filler }] : share);
      }
      this.nudger ??= setInterval(() => this.nudge(filler), NUDGE_MS);
    } catch (error) {
      for (const { asker } of this.unsent.splice(0)) asker?.reject(error);
    }
  }

  private send(worker: Worker<Answer>, questions: Question<Answer>[]): void {
    worker.queue = worker.queue.concat(questions);
    worker.child.stdin.write(questions.map(({ text }) => text).join(''), 'latin1');
  }

  /** Ends a git that has gone silent, and pushes again where the system's buffer is larger than one filler. */
  private nudge(filler: string | undefined): void {
    for (const worker of this.workers) {
      const silence = Date.now() - worker.heardAt;
      if (silence < NUDGE_MS || !worker.queue.some(({ asker }) => asker)) continue;
      if (silence > silenceLimitSeconds() * 1000) {
        this.broken = new GitError(this.dialogue.args, `no answer for ${silenceLimitSeconds()} seconds`);
        // Its pipes may never close, so the reading is failed directly.
        worker.child.emit('error', this.broken);
      } else if (filler) this.send(worker, [{ text: filler }]);
    }
  }

  private startWorker(): void {
    const read = this.dialogue.reader();
    const { child, ended } = openGit(this.place(), this.dialogue.args, (chunk) => {
      worker.heardAt = Date.now();
      for (const answer of read(chunk)) worker.queue.shift()?.asker?.resolve(answer);
    });
    const bury = (cause: unknown): void => {
      this.workers.delete(worker);
      if (!(cause instanceof GitError) || ++this.deaths >= MOST_DEATHS) this.broken ??= cause;
      const [fatal, ...rest] = worker.queue.filter(({ asker }) => asker);
      fatal?.asker?.reject(this.broken ?? cause);
      this.enqueue(rest);
    };
    const early = (): void => bury(new GitError(this.dialogue.args, 'it ended before it had answered'));
    const worker: Worker<Answer> = { child, ended: ended.then(early, bury), queue: [], heardAt: Date.now() };
    this.workers.add(worker);
  }
}

/** Splits output into the NUL-terminated fields that are complete, one character for each byte. */
export function fieldReader(): (chunk: Buffer) => string[] {
  let unfinished = '';
  return (chunk) => {
    const fields = (unfinished + chunk.toString('latin1')).split('\0');
    unfinished = fields.pop()!;
    return fields;
  };
}
