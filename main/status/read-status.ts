import { setImmediate } from 'node:timers/promises';
import { readInventory } from '../inventory/inventory';
import { readSettings } from '../settings/store';
import type { Reading, ReadingOptions } from './reading';

/** Reads one repository afresh. Nothing in the repository changes. */
export async function readStatus(folder: string, options: ReadingOptions = {}): Promise<Reading> {
  // The rest of the code loads while git lists the worktrees.
  const listing = Promise.all([readInventory(folder, options.signal), readSettings()]);
  const loading = setImmediate().then(() => import('./read-rows'));
  const [[inventory, settings], { readRows }] = await Promise.all([listing, loading]);
  return readRows(inventory, settings, options);
}
