import type { WatchedRepository } from '../../shared/fleet';

/** How a later run shows it. Only a complete reading is worth showing. */
export function asRemembered({ path, name, phase, document, read_at }: WatchedRepository): WatchedRepository {
  const whole = phase === 'complete' || phase === 'remembered';
  return whole ? { path, name, phase: 'remembered', document, read_at } : { path, name, phase: 'loading' };
}
