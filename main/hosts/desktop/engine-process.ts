import { homedir } from 'node:os';
import { join } from 'node:path';
import { utilityProcess, type UtilityProcess } from 'electron';
import type { AppEvent, CallResult, Packed } from '../../../shared/transport';
import type { FromEngine, ToEngine } from './messages';
import type { Overview } from './overview';

const RESTART_AFTER_MS = 2000;
const STOPPED: CallResult<never> = {
  ok: false,
  error: {
    code: 'engine_stopped',
    message: "Agentwt's engine stopped unexpectedly.",
    remedy: 'It starts again by itself. The log shows how far an operation came.',
  },
};

export interface EngineListener {
  event(event: Packed<AppEvent>): void;
  overview(overview: Overview): void;
}

/** The engine runs in a process of its own: starting git blocks the thread that does it. */
export class EngineProcess {
  private child?: UtilityProcess;
  private readonly pending = new Map<number, (result: Packed<CallResult<unknown>>) => void>();
  private tickets = 0;
  private started = false;
  private onStopped?: () => void;

  constructor(
    private readonly pageBuild: string,
    private readonly listener: EngineListener,
  ) {}

  /** The first call starts it too. */
  start(): void {
    if (!this.started && !this.onStopped) this.fork();
    this.started = true;
  }

  call(request: unknown): Promise<Packed<CallResult<unknown>>> {
    this.start();
    if (!this.child) return Promise.resolve(STOPPED);
    return new Promise((resolve) => {
      this.pending.set(++this.tickets, resolve);
      this.post({ type: 'call', ticket: this.tickets, request });
    });
  }

  post(message: ToEngine): void {
    this.child?.postMessage(message);
  }

  stop(): Promise<void> {
    return new Promise((resolve) => {
      this.onStopped = resolve;
      if (this.child) this.post({ type: 'stop' });
      else resolve();
    });
  }

  private fork(): void {
    // In the home folder, so that we never hold a worktree ourselves.
    this.child = utilityProcess.fork(join(import.meta.dirname, '../engine/engine.cjs'), [this.pageBuild], {
      serviceName: 'Agentwt engine',
      cwd: homedir(),
      env: process.env,
    });
    this.child.on('message', (message: FromEngine) => this.receive(message));
    this.child.once('exit', () => this.exited());
  }

  private receive(message: FromEngine): void {
    if (message.type === 'event') this.listener.event(message.event);
    else if (message.type === 'overview') this.listener.overview(message.overview);
    else {
      this.pending.get(message.ticket)?.(message.result);
      this.pending.delete(message.ticket);
    }
  }

  private exited(): void {
    this.child = undefined;
    for (const resolve of this.pending.values()) resolve(STOPPED);
    this.pending.clear();
    if (this.onStopped) return this.onStopped();
    setTimeout(() => {
      if (this.onStopped) return;
      this.fork();
      this.listener.event({ type: 'notice', message: "Agentwt's engine stopped unexpectedly and has started again." });
      this.listener.event({ type: 'settings_changed' });
    }, RESTART_AFTER_MS);
  }
}
