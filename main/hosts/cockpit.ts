import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { AgentwtError, messageOf, toErrorBody } from '../../shared/errors';
import { isProcedureName, type ProcedureName, procedures } from '../../shared/procedures';
import type { AppEvent, CallResult } from '../../shared/transport';
import { LiveFleet } from '../fleet/live-fleet';
import { findAmong, named, notWatched, watchedPaths } from '../fleet/membership';
import { recoverInterrupted } from '../operations/recovery';
import { callProcedure } from '../procedures';
import { readSettings } from '../settings/store';

const callRequest = z.strictObject({ name: z.string(), input: z.record(z.string(), z.unknown()), id: z.string() });
type CallRequest = z.infer<typeof callRequest>;

const LONGEST_WAIT_FOR_REFRESH_MS = 1500;

export interface CockpitOptions {
  cwd: string;
  /** The repository around `cwd`, which is served without being watched. */
  startedIn?: string;
  /** Git is not started before this has settled. */
  ready?: Promise<void>;
  send: (event: AppEvent) => void;
}

/** The engine as a window sees it, in Electron and in a browser alike: calls in, events out. */
export class Cockpit {
  private live?: LiveFleet;
  private readonly running = new Set<{ id: string; controller: AbortController; done: Promise<unknown> }>();

  private readonly recovered: Promise<void>;

  constructor(private readonly options: CockpitOptions) {
    this.recovered = this.recover();
  }

  /** Watching starts with the first window, so a server that only agents ask does nothing between their calls. */
  get fleet(): LiveFleet {
    return (this.live ??= new LiveFleet(this.options.send, this.options.startedIn, this.options.ready));
  }

  /** Takes a request as it came over the wire. */
  async call(request: unknown): Promise<CallResult<unknown>> {
    try {
      const parsed = callRequest.safeParse(request);
      if (!parsed.success) throw new AgentwtError('invalid_input', z.prettifyError(parsed.error), 'Reload the window.');
      const controller = new AbortController();
      const call = { id: parsed.data.id, controller, done: this.run(parsed.data, controller.signal) };
      this.running.add(call);
      return { ok: true, value: await call.done.finally(() => this.running.delete(call)) };
    } catch (error) {
      return { ok: false, error: toErrorBody(error) };
    }
  }

  cancel(id: unknown): void {
    for (const call of this.running) {
      if (call.id === id)
        call.controller.abort(new AgentwtError('cancelled', 'Cancelled.', 'Start it again if you need it.'));
    }
  }

  /** The repository that a `repo` input names. Any but the started-in and the watched ones is refused. */
  async admit(repo: unknown): Promise<string | undefined> {
    if (typeof repo !== 'string') return undefined;
    const { cwd, startedIn } = this.options;
    const folder = resolve(cwd, repo);
    const path = await findAmong([...(startedIn ? [startedIn] : []), ...watchedPaths(await readSettings())], folder);
    if (!path) throw notWatched(folder);
    return path;
  }

  /** An operation that is under way ends at its next safe point first. */
  async stop(): Promise<void> {
    const calls = [...this.running];
    for (const { id } of calls) this.cancel(id);
    await Promise.allSettled([this.recovered, this.live?.stop(), ...calls.map(({ done }) => done)]);
  }

  /** Settles what a crash left halfway, and says so. */
  private async recover(): Promise<void> {
    await this.options.ready;
    const reports = await recoverInterrupted().catch((error) => [`Cannot read the journal: ${messageOf(error)}`]);
    for (const message of reports) this.options.send({ type: 'notice', message });
  }

  private async run({ name, input, id }: CallRequest, signal: AbortSignal): Promise<unknown> {
    if (!isProcedureName(name))
      throw new AgentwtError('not_found', `No procedure is named ${name}.`, 'Reload the window.');
    if (name === 'fleet') return this.fleet.snapshot();
    const { cwd, send, ready } = this.options;
    if (name !== 'settings') await ready;
    const repository = await this.admit(input.repo);
    const dismissedGuest = name === 'forget_repository' && this.dismissGuest(input.path);
    try {
      return await callProcedure(name, input, {
        cwd,
        signal,
        emit: (event) => send({ type: 'work', call: id, event }),
      });
    } catch (error) {
      if (dismissedGuest && toErrorBody(error).code === 'not_found') return named(dismissedGuest);
      throw error;
    } finally {
      await this.catchUp(name, repository, input.confirm !== undefined);
    }
  }

  /** The started-in repository is in no settings file, yet the window can forget it like any other. */
  private dismissGuest(path: unknown): string | undefined {
    const { guest } = this.fleet;
    if (guest !== path) return undefined;
    this.fleet.guest = undefined;
    return guest;
  }

  /** By the time a change is answered, the window has its outcome too, unless the reading is slow. */
  private async catchUp(name: ProcedureName, repository: string | undefined, confirmed: boolean): Promise<void> {
    const effect: string = procedures[name].effect;
    if (effect === 'read' || !this.live) return;
    // Damaged settings are reported by the calls that read them.
    await this.live.followSettings().catch(() => {});
    if (effect !== 'operation' || !confirmed) return;
    await Promise.race([this.live.refresh(repository), sleep(LONGEST_WAIT_FOR_REFRESH_MS, undefined, { ref: false })]);
  }
}
