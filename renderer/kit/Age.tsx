import type { ReactNode } from 'react';
import { ageOf } from '../../shared/duration';
import { createStore, useStore } from './store';

const TICK_MS = 60_000;
const clock = createStore(Date.now());
setInterval(() => clock.set(Date.now()), TICK_MS);

/** The time, at most a minute old. The caller renders again as it passes. */
export function useNow(): number {
  return useStore(clock);
}

export function Age({ time, ago }: { time: string; ago?: boolean }): ReactNode {
  const age = ageOf(time, useNow());
  const recent = age.endsWith('s');
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {ago ? (recent ? 'just now' : `${age} ago`) : recent ? 'now' : age}
    </time>
  );
}
