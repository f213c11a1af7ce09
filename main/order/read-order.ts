import { messageOf } from '../../shared/errors';
import type { RowOrder, Train } from '../../shared/order';
import type { Settings } from '../../shared/settings';
import type { Workbench } from '../history/workbench';
import { type ChangesByWorktree, withoutNoise } from '../inventory/changes';
import type { Inventory } from '../inventory/inventory';
import type { Target } from '../inventory/targets';
import { isReadable } from '../inventory/worktrees';
import { Failures } from '../system/failures';
import type { History } from '../verdicts/history';
import type { Judged } from '../verdicts/judge-rows';
import { type Entrant, entrantOf, hasUnlandedCommits } from './entrants';
import { simulate } from './simulation';
import { Simulator, tipOf } from './simulator';
import { SNAPSHOT_LIMITS, SnapshotOutdated, takeSnapshot } from './snapshots';
import { summarizeConflicts } from './train';

export interface OrderInputs {
  inventory: Inventory;
  settings: Settings;
  bench: Workbench;
  history: History;
  judged: Judged;
  /** The rows that may take part. */
  targets: Target[];
  /** Absent to leave uncommitted edits out. */
  changes?: ChangesByWorktree;
}

export interface Ordered {
  /** By row id. A row that takes no part has no entry. */
  rows: Map<string, RowOrder | null>;
  train: Train | null;
  findings: string[];
}

/** Merges as they would happen where the trunk is checked out. */
export function simulatorFor({
  inventory,
  settings,
  bench,
}: Pick<OrderInputs, 'inventory' | 'settings' | 'bench'>): Simulator {
  const { repo, trunk, worktrees } = inventory;
  const readable = worktrees.filter(isReadable);
  const checkout = readable.find(({ branch }) => branch === trunk.branch) ?? readable[0];
  return new Simulator(bench, settings.merge_method, checkout ? { cwd: checkout.path, signal: repo.signal } : repo);
}

/** A row takes part when it has unlanded commits or uncommitted edits. `null`: that is unknown. */
export async function admit(
  target: Target,
  { settings, bench, history, judged, changes }: OrderInputs,
  simulator: Simulator,
  { recall, onFailure }: { recall: boolean; onFailure: (error: unknown) => void },
): Promise<Entrant | null | undefined> {
  const { worktree, head } = target;
  const state = judged.rows.get(target.id)?.verdicts?.state;
  if (!state) return null;
  if (state === 'orphan' || !head) return undefined;
  const own = changes?.get(target.id);
  const isDirty = own && !(own instanceof Error) && withoutNoise(own, settings.noise).length > 0;
  const snapshot =
    isDirty && worktree && isReadable(worktree)
      ? await takeSnapshot(bench, worktree, own, { noise: settings.noise, recall }).catch(onFailure)
      : undefined;
  const hasUnknownEdits = changes && worktree?.exists && (isDirty ? !snapshot : !own || own instanceof Error);
  if (!snapshot && !hasUnlandedCommits(state)) return hasUnknownEdits ? null : undefined;
  const entrant = entrantOf(target, state, snapshot ?? undefined, history, simulator);
  return hasUnknownEdits ? { ...entrant, snapshot: 'partial' } : entrant;
}

/** Committed work first, as only that can land; then by name, with numbers in their natural order. */
function inTieBreakingOrder(entrants: Entrant[], labels: Map<string, string>): Entrant[] {
  const keyOf = ({ id, committed }: Entrant): string =>
    `${Number(!committed)}${labels.get(id)!.replace(/\d+/g, (digits) => digits.padStart(12, '0'))}\0${id}`;
  const keys = new Map(entrants.map((entrant) => [entrant, keyOf(entrant)]));
  return [...entrants].sort((a, b) => (keys.get(a)! < keys.get(b)! ? -1 : 1));
}

async function computeOrder(inputs: OrderInputs, recall: boolean): Promise<Ordered> {
  const simulator = simulatorFor(inputs);
  const { inventory, bench, history, targets } = inputs;
  const labels = new Map(targets.map(({ id, label }) => [id, label]));
  const failures = new Failures();
  const failing = (what: string) => (ids: string[], error: unknown) => {
    bench.repo.signal?.throwIfAborted();
    if (error instanceof SnapshotOutdated) throw error;
    for (const id of ids) failures.add(what, labels.get(id)!, error);
  };
  const admitted = await Promise.all(
    targets.map((target) =>
      admit(target, inputs, simulator, {
        recall,
        onFailure: (error) => failing('take the uncommitted edits of')([target.id], error),
      }),
    ),
  );
  const entrants = inTieBreakingOrder(
    admitted.flatMap((entrant) => entrant ?? []),
    labels,
  );
  const trunk = tipOf(history.graph.get(history.trunk.head));
  const tools = { simulator, onFailure: failing('simulate merging') };
  const { orders, steps, findings } = await simulate(entrants, trunk, labels, tools);

  const { name: target } = history.trunk;
  const { fileBytes, totalBytes, files } = SNAPSHOT_LIMITS;
  const limits = `${fileBytes >> 20} MB a file, ${totalBytes >> 20} MB and ${files} files a worktree`;
  const capped = entrants.filter(
    ({ snapshot, tip, committed }) => snapshot === 'partial' && tip.oid !== committed?.tip.oid,
  );
  const unknown = targets.filter((_, i) => admitted[i] === null).map(({ id }) => [id, null] as const);
  const diverged = history.diverged || undefined;
  return {
    rows: new Map([...orders, ...unknown]),
    train: {
      base: trunk.oid,
      target,
      diverged,
      method: simulator.method,
      steps,
      ...summarizeConflicts(new Map(orders)),
    },
    findings: [
      ...(diverged
        ? [`${target} and ${inventory.trunk.upstream?.name} have diverged. The train starts from ${target}.`]
        : []),
      ...failures.inWords(),
      ...capped.map(
        ({ id }) => `Some uncommitted files of ${labels.get(id)} were left out of the order. The limits are ${limits}.`,
      ),
      ...findings,
    ],
  };
}

/** The conflict matrix and the train. Where they cannot be had, they are unknown, with a finding. */
export async function readOrder(inputs: OrderInputs): Promise<Ordered> {
  try {
    return await computeOrder(inputs, true).catch((error: unknown) => {
      if (error instanceof SnapshotOutdated) return computeOrder(inputs, false);
      throw error;
    });
  } catch (error) {
    inputs.bench.repo.signal?.throwIfAborted();
    return {
      rows: new Map(inputs.targets.map(({ id }) => [id, null])),
      train: null,
      findings: [`Cannot work out the order: ${messageOf(error)}`],
    };
  }
}
