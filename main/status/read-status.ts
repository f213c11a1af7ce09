import type { Row } from '../../shared/status';
import { countWork, readChanges } from '../inventory/changes';
import { readInventory } from '../inventory/inventory';
import { listTargets } from '../inventory/targets';
import { readSettings, settingsFor } from '../settings/store';
import type { Reading, ReadingOptions } from './reading';

export async function readStatus(folder: string, options: ReadingOptions = {}): Promise<Reading> {
  const inventory = await readInventory(folder, options.signal);
  const { repo, trunk } = inventory;
  const settings = settingsFor(await readSettings(), repo.path);
  const changes = await readChanges(repo, inventory.worktrees);
  const rows = listTargets(inventory).map(({ worktree, ...target }): Row => {
    const own = worktree && changes.get(worktree.path);
    return {
      ...target,
      worktree: worktree?.path,
      dirty: own instanceof Error ? null : own && countWork(own, settings.noise),
      verdicts: null,
      merged_into: null,
      contained_in: null,
      unsafe_reasons: [{ code: 'verdict_unknown', message: 'Whether its commits have landed is unknown.' }],
    };
  });
  return {
    inventory,
    changes,
    settings,
    document: {
      schema: 'agentwt/status/v1',
      repo: { name: repo.name, path: repo.path, git_common_dir: repo.commonDir },
      trunk: { branch: trunk.branch ?? null, source: trunk.source },
      findings: inventory.findings,
      diagnostics: [],
      rows,
    },
  };
}
