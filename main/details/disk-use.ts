import { join } from 'node:path';
import pLimit from 'p-limit';
import type { DiskUse } from '../../shared/details';
import { messageOf } from '../../shared/errors';
import { ignoredFolders } from '../archive/capture';
import { findRebuildable } from '../archive/rebuildable';
import { readIgnored } from '../git/ignored-list';
import { readInventory } from '../inventory/inventory';
import { listTargets, resolveTarget } from '../inventory/targets';
import type { Worktree } from '../inventory/worktrees';
import type { CallContext } from '../procedures/handler';
import { readSettings, settingsFor } from '../settings/store';
import { isInside } from '../system/files';
import { measureFolder } from '../system/measure';

type Sizes = Omit<DiskUse['rows'][number], 'id'>;

// Across all calls, so that measuring a fleet leaves the disk to the agents.
const inTurn = pLimit(2);

/** Each file is looked at once: the rebuildable folders first, then the rest without them. */
async function measureWorktree(
  { path, fault }: Worktree,
  all: Worktree[],
  names: string[],
  signal?: AbortSignal,
): Promise<Sizes> {
  if (fault) throw new Error(fault);
  const rebuildable = await findRebuildable(
    path,
    ignoredFolders(await readIgnored({ cwd: path, signal })),
    names,
    signal,
  );
  const nested = all.map((other) => other.path).filter((other) => other !== path && isInside(other, path));
  const except = [join(path, '.git'), ...nested, ...rebuildable.map((folder) => join(path, folder.path))];
  const rest = await measureFolder(path, { signal, except });
  if (!rest.complete) throw new Error('a part of it cannot be read, or is a mount');
  const rebuildable_bytes = rebuildable.reduce((sum, { bytes }) => sum + bytes, 0);
  return { bytes: rest.bytes + rebuildable_bytes, rebuildable_bytes };
}

/** Measures the named rows, or every worktree. A row without a folder takes no space. */
export async function readDiskUse(
  folder: string,
  names: string[] | undefined,
  { cwd, signal }: CallContext,
): Promise<DiskUse> {
  const inventory = await readInventory(folder, signal);
  const { rebuildable } = settingsFor(await readSettings(), inventory.repo.path);
  const targets =
    names?.map((name) => resolveTarget(inventory, name, cwd)) ??
    listTargets(inventory).filter(({ worktree }) => worktree);
  const findings: string[] = [];
  const rows = await Promise.all(
    targets.map(async ({ id, label, worktree }) => {
      if (!worktree?.exists) return { id, bytes: 0, rebuildable_bytes: 0 };
      try {
        return { id, ...(await inTurn(measureWorktree, worktree, inventory.worktrees, rebuildable, signal)) };
      } catch (error) {
        signal?.throwIfAborted();
        findings.push(`Cannot measure ${label}: ${messageOf(error)}`);
        return { id, bytes: null, rebuildable_bytes: null };
      }
    }),
  );
  return { rows, findings };
}
