import type { FetchState } from '../../shared/details';
import { AgentwtError } from '../../shared/errors';
import { fetchRemotes, lastFetchTime, remotesOf } from '../git/fetch';
import { type Inventory, readInventory } from '../inventory/inventory';
import type { CallContext } from '../procedures/handler';

function stateOf({ repo, worktrees }: Inventory): FetchState {
  const gitDirs = [repo.commonDir, ...worktrees.flatMap(({ adminDir }) => adminDir ?? [])];
  return { remotes: remotesOf(repo.config), fetched_at: lastFetchTime(gitDirs)?.toISOString() };
}

export async function readFetchState(folder: string, signal?: AbortSignal): Promise<FetchState> {
  return stateOf(await readInventory(folder, signal));
}

export async function fetchNow(folder: string, { signal, emit }: CallContext): Promise<FetchState> {
  const inventory = await readInventory(folder, signal);
  const { repo } = inventory;
  const remotes = remotesOf(repo.config).filter((name) => repo.config.get(`remote.${name}.skipfetchall`) !== 'true');
  if (remotes.length === 0) {
    throw new AgentwtError('no_remote', `${repo.name} has no remote to fetch.`, 'Add one with `git remote add`.');
  }
  emit?.({ type: 'progress', message: `Fetching ${remotes.join(', ')}` });
  // A remote's relative path starts at the checkout.
  await fetchRemotes({ cwd: repo.path, signal }, remotes);
  return stateOf(inventory);
}
