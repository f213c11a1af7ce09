import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Settings } from '../../shared/settings';
import { createStore, useStore } from '../kit/store';
import { call, queryClient } from './calls';

const queryKey = ['settings'];
const REMEMBER_AFTER_MS = 400;

export function useSettings(): UseQueryResult<Settings> {
  return useQuery({ queryKey, queryFn: () => call('settings', {}) });
}

let lastChange: Promise<unknown> = Promise.resolve();

/** Changes go one at a time, each from the stored settings, which the host and the command line write too. */
export function changeSettings(change: (current: Settings) => Partial<Settings>): Promise<void> {
  const changing = lastChange.then(async () => {
    const changes = JSON.parse(JSON.stringify(change(await call('settings', {}))));
    queryClient.setQueryData(queryKey, await call('change_settings', { changes }));
  });
  lastChange = changing.catch(() => {});
  return changing;
}

const chosenHere = createStore<Settings['view']>({});
let rememberTimer: ReturnType<typeof setTimeout>;

function remember(key: string, value: unknown): void {
  chosenHere.set({ ...chosenHere.get(), [key]: value as Settings['view'][string] });
  clearTimeout(rememberTimer);
  rememberTimer = setTimeout(() => {
    // Settings that cannot be written are reported on their own page, and the choice still holds in this window.
    changeSettings(({ view }) => ({ view: { ...view, ...chosenHere.get() } })).catch(() => {});
  }, REMEMBER_AFTER_MS);
}

/** A choice kept in `settings.view`. The value is unchecked, as people can edit that file. */
export function useRemembered(key: string): [unknown, (value: unknown) => void] {
  const stored = useSettings().data?.view[key];
  return [useStore(chosenHere)[key] ?? stored, (value) => remember(key, value)];
}
