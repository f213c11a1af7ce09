import { Workbench } from '../history/workbench';
import { readChanges } from '../inventory/changes';
import { readInventory } from '../inventory/inventory';
import { listTargets } from '../inventory/targets';
import { readSettings, settingsFor } from '../settings/store';
import { placeWorktrees } from '../topology/placement';
import { readHistoryOf } from '../verdicts/history';
import { judgeRows } from '../verdicts/judge-rows';
import { composeDocument, type Facts } from './document';
import type { Reading, ReadingOptions } from './reading';

/** Reads one repository afresh. Files and commits are read side by side, and nothing in the repository changes. */
export async function readStatus(folder: string, options: ReadingOptions = {}): Promise<Reading> {
  const { only, untouched = new Map(), emit, onPartial } = options;
  const [inventory, allSettings] = await Promise.all([readInventory(folder, options.signal), readSettings()]);
  const { repo, trunk } = inventory;
  const settings = settingsFor(allSettings, repo.path);
  const wanted = only && new Set(only);
  const targets = listTargets(inventory).filter(({ id }) => wanted?.has(id) ?? true);
  const worktrees = targets.flatMap(({ worktree }) => worktree ?? []);
  const bench = new Workbench(repo, options.cache);

  try {
    const reading = Promise.all([
      readChanges(
        repo,
        worktrees.filter(({ path }) => !untouched.has(path)),
      ),
      readHistoryOf(targets, inventory, settings).then((history) =>
        judgeRows(targets, history, { trunk, settings, bench, emit }),
      ),
    ]);
    const facts: Facts = { inventory, settings, targets, placements: placeWorktrees(inventory) };
    onPartial?.(composeDocument(facts), 'rows');
    const [fresh, judged] = await reading;
    const changes = new Map([...untouched, ...fresh]);
    return { document: composeDocument({ ...facts, changes, judged }), inventory, changes, settings };
  } finally {
    await bench.close();
  }
}
