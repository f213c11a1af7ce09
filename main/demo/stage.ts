import { mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runScripted } from '../git/scripted';

/** By path: a file's whole text, or a passage and what replaces it. */
export type Edits = Record<string, string | [passage: string, replacement: string]>;

export const AUTHOR = { name: 'Agentwt demo', email: 'demo@example.invalid' };
const HOUR = 3_600_000;

/** What the checkouts of one demo share: a clock that the story moves, and the caller's signal. */
export class Stage {
  private time = 0;

  constructor(
    readonly folder: string,
    readonly signal?: AbortSignal,
  ) {}

  hoursAgo(hours: number): void {
    this.time = Date.now() - hours * HOUR;
  }

  /** Each step takes a minute, so that history is in order. */
  tick(): Date {
    return new Date((this.time += 60_000));
  }
}

export class Checkout {
  constructor(
    readonly stage: Stage,
    readonly path: string,
  ) {}

  git(...args: string[]): Promise<void> {
    return runScripted(this.path, args, { ...AUTHOR, time: this.stage.tick() }, this.stage.signal);
  }

  write(edits: Edits): void {
    const time = this.stage.tick();
    for (const [name, edit] of Object.entries(edits)) {
      const file = join(this.path, name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, typeof edit === 'string' ? edit : readFileSync(file, 'utf8').split(edit[0]).join(edit[1]));
      utimesSync(file, time, time);
    }
  }

  async commit(subject: string, edits: Edits = {}): Promise<void> {
    this.write(edits);
    if (Object.values(edits).some((edit) => typeof edit === 'string')) await this.git('add', '--all');
    await this.git('commit', '--quiet', '--all', '--message', subject);
  }

  /** Adds a worktree on a new branch, where it belongs unless `at` names another place in the demo's folder. */
  async start(branch: string, { from = 'main', at = join('shop-wt', branch) } = {}): Promise<Checkout> {
    const path = join(this.stage.folder, at);
    await this.git('worktree', 'add', '--quiet', '-b', branch, path, from);
    return new Checkout(this.stage, path);
  }

  async squash(branch: string, subject: string): Promise<void> {
    await this.git('merge', '--quiet', '--squash', branch);
    await this.commit(subject);
  }
}
