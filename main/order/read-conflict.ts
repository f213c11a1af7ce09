import { AgentwtError } from '../../shared/errors';
import type { ConflictDetail } from '../../shared/order';
import { Workbench } from '../history/workbench';
import { readChanges } from '../inventory/changes';
import { readInventory } from '../inventory/inventory';
import { resolveTarget, type Target } from '../inventory/targets';
import type { CallContext } from '../procedures/handler';
import { readSettings, settingsFor } from '../settings/store';
import { readHistoryOf } from '../verdicts/history';
import { judgeRows } from '../verdicts/judge-rows';
import { readClashingLines } from './clashing-lines';
import type { Entrant } from './entrants';
import { landOnTrunk } from './matrix';
import { admit, simulatorFor } from './read-order';
import { type Simulator, type Tip, tipOf } from './simulator';

/** Git names the two sides by their commit ids. */
function withNames({ files }: ConflictDetail, names: [Tip, string][]): ConflictDetail {
  const named = (text: string): string =>
    names.reduce((result, [{ oid }, name]) => result.replaceAll(oid, () => name), text);
  return { files: files.map((file) => ({ ...file, path: named(file.path), message: named(file.message) })) };
}

/** The lines over which `row` clashes with `other`, or else with the trunk. Uncommitted edits count. */
async function clashOf(
  simulator: Simulator,
  trunk: { tip: Tip; name: string },
  row: Entrant & { label: string },
  other?: Entrant & { label: string },
): Promise<ConflictDetail> {
  const show = async (
    ours: Tip,
    ourName: string,
    theirs: Tip,
    theirName: string,
    copy = ours,
  ): Promise<ConflictDetail> =>
    withNames(await readClashingLines(simulator, ours, theirs, copy), [
      [ours, ourName],
      [theirs, theirName],
    ]);
  if (!other) return show(row.trunk, trunk.name, row.tip, row.label);

  const [{ landing: own }, { landing: others }] = await Promise.all([
    landOnTrunk(row, trunk.tip, simulator),
    landOnTrunk(other, trunk.tip, simulator),
  ]);
  if (!own || !others) {
    const { label } = own ? other : row;
    throw new AgentwtError(
      'trunk_conflict',
      `${label} conflicts with ${trunk.name} itself.`,
      'Resolve that first: leave out the other side to see it.',
    );
  }
  const detail = await show(others.landed, other.label, own.tip, row.label, others.tip);
  if (detail.files.length > 0) return detail;
  // It may conflict only when this row lands first.
  const { files } = await show(own.landed, row.label, others.tip, other.label, own.tip);
  const swapped = files.map((file) => ({
    ...file,
    hunks: file.hunks.map((hunk) => ({
      ...hunk,
      row: hunk.other,
      other: hunk.row,
      line: hunk.other_line,
      other_line: hunk.line,
    })),
  }));
  return { files: swapped };
}

export async function readConflict(
  folder: string,
  names: string[],
  { cwd, signal }: CallContext,
): Promise<ConflictDetail> {
  const inventory = await readInventory(folder, signal);
  const { repo, trunk } = inventory;
  const settings = settingsFor(await readSettings(), repo.path);
  const targets = names.map((name) => resolveTarget(inventory, name, cwd));
  const [history, changes] = await Promise.all([
    readHistoryOf(targets, inventory, settings),
    readChanges(
      repo,
      targets.flatMap(({ worktree }) => worktree ?? []),
    ),
  ]);
  if (!history) throw new AgentwtError('trunk_unknown', 'There is no trunk to merge into.', 'Run `agentwt topology`.');

  const bench = new Workbench(repo);
  try {
    const judged = await judgeRows(targets, history, { trunk, settings, bench });
    const inputs = { inventory, settings, bench, history, judged, targets, changes };
    const simulator = simulatorFor(inputs);
    const enter = async (target: Target): Promise<(Entrant & { label: string }) | undefined> => {
      const unknown = (cause: unknown): never => {
        throw (
          cause ??
          new AgentwtError(
            'unknown',
            `Cannot read the work of ${target.label}.`,
            'See the findings of `agentwt status`.',
          )
        );
      };
      const entrant = await admit(target, inputs, simulator, { recall: false, onFailure: unknown });
      return entrant === null ? unknown(undefined) : entrant && { ...entrant, label: target.label };
    };
    const entrants = await Promise.all(targets.map(enter));
    if (entrants.includes(undefined)) return { files: [] };
    const tip = tipOf(history.graph.get(history.trunk.head));
    return await clashOf(simulator, { tip, name: history.trunk.name }, entrants[0]!, entrants[1]);
  } finally {
    await bench.close();
  }
}
