import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { WatchedRepository } from '../../shared/fleet';
import { call, queryClient } from './calls';

const queryKey = ['fleet'];

/** Readings pushed while the list is being fetched, which may be newer than the ones in it. */
const pushed = new Map<string, WatchedRepository>();

async function readFleet(): Promise<WatchedRepository[]> {
  pushed.clear();
  const { repositories } = await call('fleet', {});
  return repositories.map((repository) => pushed.get(repository.path) ?? repository);
}

export function useFleet(): UseQueryResult<WatchedRepository[]> {
  return useQuery({ queryKey, queryFn: readFleet });
}

export function watchedRepositories(): WatchedRepository[] {
  return queryClient.getQueryData<WatchedRepository[]>(queryKey) ?? [];
}

export function takeReading(reading: WatchedRepository): void {
  pushed.set(reading.path, reading);
  if (!watchedRepositories().some(({ path }) => path === reading.path)) {
    void queryClient.invalidateQueries({ queryKey });
    return;
  }
  queryClient.setQueryData(
    queryKey,
    watchedRepositories().map((repository) => (repository.path === reading.path ? reading : repository)),
  );
}
