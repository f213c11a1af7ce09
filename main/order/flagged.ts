import DataLoader from 'dataloader';
import { MOST_CHECKOUTS_AT_ONCE } from '../git/each-checkout';
import { type FlaggedPath, haveFlaggedPaths, readFlaggedPaths } from '../git/index-flags';
import type { Workbench } from '../history/workbench';
import { digest } from '../system/cache';
import { remembered } from '../system/remembered';

const readers = new WeakMap<Workbench, DataLoader<string, FlaggedPath[]>>();

function makeReader({ repo: { commonDir, signal } }: Workbench): DataLoader<string, FlaggedPath[]> {
  const readAll = async (checkouts: readonly string[]): Promise<(FlaggedPath[] | Error)[]> => {
    const mayHave =
      checkouts.length === 1 || (await haveFlaggedPaths({ cwd: commonDir, signal }, checkouts).catch(() => true));
    return Promise.all(
      checkouts.map((cwd) => (mayHave ? readFlaggedPaths({ cwd, signal }).catch((error: Error) => error) : [])),
    );
  };
  return new DataLoader(readAll, { cache: false, maxBatchSize: MOST_CHECKOUTS_AT_ONCE });
}

/** The files whose edits status does not see, remembered for as long as the index keeps its `stamp`. */
export async function flaggedPathsOf(bench: Workbench, checkout: string, stamp: number[]): Promise<FlaggedPath[]> {
  const table = bench.cache.table<FlaggedPath[]>('flagged');
  const key = digest(checkout, stamp);
  const flagged = table.get(key) ?? (await remembered(readers, bench, () => makeReader(bench)).load(checkout));
  table.set(key, flagged);
  return flagged;
}
