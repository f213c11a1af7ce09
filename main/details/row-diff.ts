import type { RowDiff } from '../../shared/details';
import { messageOf } from '../../shared/errors';
import type { Row } from '../../shared/status';
import { findMergeBase, readEmptyTree } from '../git/ancestry';
import { readDiff } from '../git/patches';
import { Workbench } from '../history/workbench';
import { type Inventory, readInventory } from '../inventory/inventory';
import { resolveTarget } from '../inventory/targets';
import { takeSnapshot } from '../order/snapshots';
import type { CallContext } from '../procedures/handler';
import { readStatus } from '../status/read-status';
import { refNamed } from '../verdicts/origin';

/** What a row is measured against. A merged row is in the trunk's history, so it takes the trunk before that merge. */
function counterpartsOf({ branch, head, from, contained_in }: Row, inventory: Inventory): string[] {
  const { trunk } = inventory;
  const merge = contained_in?.find(({ reason, commit }) => reason === 'merged' && commit !== head);
  if (merge) return [`${merge.commit}^`];
  if (branch === trunk.branch) return [trunk.upstream?.head ?? head!];
  const origin = from && from !== branch ? refNamed(inventory, from) : undefined;
  return [trunk.local, trunk.upstream, origin].flatMap((ref) => ref?.head ?? []);
}

export async function readRowDiff(folder: string, name: string, { cwd, signal }: CallContext): Promise<RowDiff> {
  const { id } = resolveTarget(await readInventory(folder, signal), name, cwd);
  const { document, inventory, changes, settings } = await readStatus(folder, { only: [id], order: false, signal });
  const { worktree } = resolveTarget(inventory, id, cwd);
  const row = document.rows.find((candidate) => candidate.id === id)!;
  const { repo } = inventory;
  const base = row.head && (await findMergeBase(repo, row.head, ...counterpartsOf(row, inventory)));
  const committed = row.head ? await readDiff(repo, base ?? (await readEmptyTree(repo)), row.head) : { files: [] };
  if (!worktree?.exists) return { base, committed, findings: [] };
  if (row.dirty?.clean) return { base, committed, uncommitted: { files: [] }, findings: [] };
  const bench = new Workbench(repo, false);
  try {
    const read = changes.get(worktree.path) ?? new Error(worktree.fault);
    if (read instanceof Error) throw read;
    const source = { path: worktree.path, adminDir: worktree.adminDir! };
    const { tree, state } = await takeSnapshot(bench, source, read, { noise: settings.noise, recall: false });
    const uncommitted = await readDiff(bench.store.place, worktree.head ?? (await readEmptyTree(repo)), tree);
    const findings = state === 'partial' ? ['Some uncommitted files are too large or too many, and are left out.'] : [];
    return { base, committed, uncommitted, findings };
  } catch (error) {
    signal?.throwIfAborted();
    return { base, committed, uncommitted: null, findings: [`Cannot read the edits: ${messageOf(error)}`] };
  } finally {
    await bench.close();
  }
}
