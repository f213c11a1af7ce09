import type { CheckReport, OtherChange } from '../../shared/agents';
import { messageOf } from '../../shared/errors';
import type { Settings } from '../../shared/settings';
import { type BytePath, displayPath } from '../git/paths';
import { reaches } from '../history/graph';
import { Workbench } from '../history/workbench';
import { type Inventory, readInventory } from '../inventory/inventory';
import { labelOf } from '../inventory/worktrees';
import { readSettings, settingsFor } from '../settings/store';
import type { History } from '../verdicts/history';
import { locateFiles } from './locate-files';
import { nameRow } from './named-row';
import { findSides, type Side, touches } from './sides';

interface Scene {
  inventory: Inventory;
  settings: Settings;
  bench: Workbench;
  history: History;
  /** Absent when it changes none of the files, and null when that is unknown. */
  own: Side | null | undefined;
  findings: string[];
}

/** What is needed only once another worktree is known to change a file. */
async function describer({ inventory, settings, bench, history, own, findings }: Scene) {
  const [{ Comparison }, { readHolders, sessionOf }] = await Promise.all([
    import('./comparison'),
    import('../holders/read-holders'),
  ]);
  const comparison = new Comparison(inventory, settings, bench);
  // Git is asked first, and works while the holders are read.
  const holders = new Promise(setImmediate).then(() => readHolders(inventory, settings));

  return async (side: Side, path: BytePath): Promise<OtherChange> => {
    const { target, worktree, head, fork } = side;
    const unknown = (error: unknown): null => {
      bench.repo.signal?.throwIfAborted();
      findings.push(`Cannot compare ${displayPath(path)} with ${target.label}: ${messageOf(error)}`);
      return null;
    };
    const edit = side.edited.find((entry) => entry.path === path);
    const uncommitted = edit !== undefined;
    const [lines, clash, reading] = await Promise.all([
      comparison.changedLines(side, path).catch(unknown),
      own && touches(own, path)
        ? comparison.clash(own, side, path).catch(unknown)
        : own !== null && { conflicts: false },
      holders,
    ]);
    const deleted = uncommitted
      ? edit.deleted
      : (await bench.diff(fork.oid, head.oid)).some((change) => change.path === path && !change.to);
    const ownHead = history.graph.find(inventory.current?.head);
    return {
      ...nameRow({ ...target, session: sessionOf(reading, worktree) }),
      committed: side.committed.includes(path),
      uncommitted,
      deleted: deleted || undefined,
      shared: (!uncommitted && ownHead && reaches(ownHead, head)) || undefined,
      lines: deleted ? [] : lines,
      ...(clash || { conflicts: null }),
    };
  };
}

function conflictsFirst(a: OtherChange, b: OtherChange): number {
  const rank = ({ conflicts }: OtherChange): number => [true, null, false].indexOf(conflicts);
  return rank(a) - rank(b) || (a.label < b.label ? -1 : 1);
}

/** Tells which other worktrees have unlanded changes to `names`. Nothing in the repository changes. */
export async function checkFiles(folder: string, names: string[], signal?: AbortSignal): Promise<CheckReport> {
  const [inventory, allSettings] = await Promise.all([readInventory(folder, signal), readSettings()]);
  const settings = settingsFor(allSettings, inventory.repo.path);
  const { own: worktree, paths } = locateFiles(inventory, folder, names);
  const bench = new Workbench(inventory.repo);
  try {
    const { history, sides, unknown } = await findSides(inventory, settings, bench, paths);
    const findings = inventory.worktrees
      .filter((other) => other !== worktree && unknown.has(other.path))
      .map((other) => `Cannot tell what ${labelOf(other)} changes: ${unknown.get(other.path)}`);
    const others = sides.filter((side) => side.worktree !== worktree);
    const own = unknown.has(worktree.path) ? null : sides.find((side) => side.worktree === worktree);
    const scene = history && {
      inventory: { ...inventory, current: worktree },
      settings,
      bench,
      history,
      own,
      findings,
    };
    const describe = scene && others.length > 0 ? await describer(scene) : undefined;
    const files = await Promise.all(
      paths.map(async (path) => {
        const changes = await Promise.all(
          others.filter((side) => touches(side, path)).map((side) => describe!(side, path)),
        );
        return { path: displayPath(path), others: changes.sort(conflictsFirst) };
      }),
    );
    const found = files.some((file) => file.others[0]?.conflicts) ? 'conflict' : 'changed';
    const outcome = others.length > 0 ? found : findings.length > 0 ? 'unknown' : 'clear';
    return { outcome, worktree: worktree.path, files, findings: [...new Set(findings)] };
  } finally {
    await bench.close();
  }
}
