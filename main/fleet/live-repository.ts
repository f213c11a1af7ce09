import { toErrorBody } from '../../shared/errors';
import type { WatchedRepository } from '../../shared/fleet';
import { readStatus } from '../status/read-status';
import { named } from './membership';
import { inTurn } from './read-fleet';
import { Rereader } from './rereader';

/** One repository, kept current. */
export class LiveRepository {
  state: WatchedRepository;
  private readonly rereader = new Rereader((signal) => inTurn(() => this.read(signal)));

  constructor(
    readonly path: string,
    private readonly publish: (repository: WatchedRepository) => void,
  ) {
    this.state = { ...named(path), phase: 'loading' };
  }

  refresh(): Promise<void> {
    return this.rereader.now();
  }

  async stop(): Promise<void> {
    await this.rereader.stop();
  }

  private async read(signal: AbortSignal): Promise<void> {
    const read_at = new Date().toISOString();
    try {
      const { document } = await readStatus(this.path, { signal });
      if (!signal.aborted) this.publish((this.state = { ...named(this.path), phase: 'complete', document, read_at }));
    } catch (error) {
      if (!signal.aborted)
        this.publish((this.state = { ...named(this.path), phase: 'failed', error: toErrorBody(error) }));
    }
  }
}
