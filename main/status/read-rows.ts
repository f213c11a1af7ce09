import { setImmediate } from 'node:timers/promises';
import type { Settings } from '../../shared/settings';
import { Workbench } from '../history/workbench';
import { readHolders } from '../holders/read-holders';
import { readChanges } from '../inventory/changes';
import type { Inventory } from '../inventory/inventory';
import { listTargets } from '../inventory/targets';
import { findAllMovedUnder, withoutMovedUnder } from '../landing/moved-under';
import { settingsFor } from '../settings/store';
import { placeWorktrees } from '../topology/placement';
import { readHistoryOf } from '../verdicts/history';
import { judgeRows } from '../verdicts/judge-rows';
import { composeDocument, type Facts } from './document';
import type { Reading, ReadingOptions } from './reading';

/** Files and commits are read side by side, and then the order from both. */
export async function readRows(inventory: Inventory, allSettings: Settings, options: ReadingOptions): Promise<Reading> {
  const { order = true, only, untouched = new Map(), emit, onPartial } = options;
  const { repo, trunk } = inventory;
  const settings = settingsFor(allSettings, repo.path);
  const wanted = only && new Set(only);
  const targets = listTargets(inventory).filter(({ id }) => wanted?.has(id) ?? true);
  const worktrees = targets.flatMap(({ worktree }) => worktree ?? []);
  const bench = new Workbench(repo, options.cache);

  try {
    const readingChanges = readChanges(
      repo,
      worktrees.filter(({ path }) => !untouched.has(path)),
    );
    const readingHistory = readHistoryOf(targets, inventory, settings);
    const reading = Promise.all([
      readingChanges,
      readingHistory.then((history) => judgeRows(targets, history, { trunk, settings, bench, emit })),
      // Git starts first, as it takes the longest.
      setImmediate().then(() => readHolders(inventory, settings)),
      order && setImmediate().then(() => import('../order/read-order')),
    ]);
    const facts: Facts = {
      inventory,
      settings,
      targets,
      placements: placeWorktrees(inventory),
      ordered: order ? null : undefined,
    };
    onPartial?.(composeDocument(facts), 'rows');

    const [fresh, judged, holders, ordering] = await reading;
    const changes = new Map([...untouched, ...fresh]);
    const movedUnder = await findAllMovedUnder(inventory, changes);
    Object.assign(facts, { changes, movedUnder, judged, holders });
    const history = await readingHistory;
    if (ordering && history) {
      onPartial?.(composeDocument(facts), 'verdicts');
      emit?.({ type: 'progress', message: 'Working out conflicts and the train' });
      facts.ordered = await ordering.readOrder({
        inventory,
        settings,
        bench,
        history,
        judged,
        targets: targets.filter(({ worktree }) => worktree ?? (options.branches || only)),
        changes: options.committedOnly ? undefined : withoutMovedUnder(changes, movedUnder),
      });
    } else if (trunk.branch) facts.ordered = undefined;
    return { document: composeDocument(facts), inventory, changes, settings };
  } finally {
    await bench.close();
  }
}
