import type { NeedsYou } from '../../shared/agents';
import { attentionOf } from '../../shared/attention';
import { toErrorBody } from '../../shared/errors';
import type { WatchedRepository } from '../../shared/fleet';
import { named, watchedPaths } from '../fleet/membership';
import { inTurn } from '../fleet/read-fleet';
import { readSettings } from '../settings/store';
import { readStatus } from '../status/read-status';
import type { ReadingOptions } from '../status/reading';

export async function readNeedsYou({ signal, order, cache, emit }: ReadingOptions): Promise<NeedsYou> {
  const settings = await readSettings();
  const paths = watchedPaths(settings);
  let done = 0;
  const read = async (path: string): Promise<WatchedRepository> => {
    const outcome = await readStatus(path, { signal, order, cache }).then(
      ({ document }) => ({ phase: 'complete' as const, document }),
      (error: unknown) => ({ phase: 'failed' as const, error: toErrorBody(error) }),
    );
    signal?.throwIfAborted();
    emit?.({ type: 'progress', message: 'Reading the watched repositories', done: ++done, total: paths.length });
    return { ...named(path), ...outcome };
  };
  const repositories = await Promise.all(paths.map((path) => inTurn(read, path)));
  const documents = repositories.flatMap(({ document }) => document ?? []);
  return { ...attentionOf(documents, settings.dismissed), repositories };
}
