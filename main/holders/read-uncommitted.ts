import { formatDuration } from '../../shared/duration';
import { describeHolder } from '../../shared/holder-words';
import type { UncommittedReport, UncommittedWorktree } from '../../shared/holders';
import { countChanges, readChanges, withoutNoise } from '../inventory/changes';
import { readInventory } from '../inventory/inventory';
import { labelOf } from '../inventory/worktrees';
import { readSettings, settingsFor } from '../settings/store';
import { readHolders } from './read-holders';
import { uncommittedOf } from './rows';
import { readThreshold } from './threshold';

type WorkStanding = UncommittedWorktree['standing'];

const ORDER: WorkStanding[] = ['abandoned', 'recent', 'held'];

function byNeed(a: UncommittedWorktree, b: UncommittedWorktree): number {
  const age = ({ age_seconds }: UncommittedWorktree): number => age_seconds ?? Number.MAX_SAFE_INTEGER;
  return ORDER.indexOf(a.standing) - ORDER.indexOf(b.standing) || age(b) - age(a) || (a.path < b.path ? -1 : 1);
}

export async function readUncommitted(
  folder: string,
  olderThan?: string,
  signal?: AbortSignal,
): Promise<UncommittedReport> {
  const inventory = await readInventory(folder, signal);
  const settings = settingsFor(await readSettings(), inventory.repo.path);
  const threshold = await readThreshold(inventory.repo.path, settings, olderThan);
  const linked = inventory.worktrees.filter(({ primary }) => !primary);
  const [reading, changesByWorktree] = await Promise.all([
    readHolders(inventory, settings, { threshold }),
    readChanges(inventory.repo, linked),
  ]);

  const worktrees = linked.flatMap((worktree): UncommittedWorktree[] => {
    const { path, branch } = worktree;
    const changes = changesByWorktree.get(path);
    const work = uncommittedOf(reading, worktree, { inventory, settings, changes });
    if (!work || !changes || changes instanceof Error) return [];
    const since = work.oldest_change && Date.parse(work.oldest_change);
    const age = typeof since === 'number' ? Math.max(0, Math.floor((reading.now - since) / 1000)) : undefined;
    const entry = {
      path,
      branch,
      label: labelOf(worktree),
      work: countChanges(withoutNoise(changes, settings.noise), changes.inProgress),
      age_seconds: age,
      age: age === undefined ? undefined : formatDuration(age),
      task: reading.tasks.get(path)?.task,
      episodes: reading.tasks.get(path)?.episodes ?? [],
      process_inside: reading.occupied?.has(path),
      held_by: reading.holders.get(path)?.map(describeHolder) ?? [],
    };
    return [{ ...entry, ...work }];
  });
  const failures = [...changesByWorktree.values()].filter((changes) => changes instanceof Error);
  const tally = (wanted: WorkStanding): number => worktrees.filter(({ standing }) => standing === wanted).length;
  return {
    schema: 'agentwt/worktree-uncommitted/v1',
    observed_at: new Date(reading.now).toISOString(),
    threshold,
    worktrees: worktrees.sort(byNeed),
    tallies: {
      measured: changesByWorktree.size - failures.length,
      uncommitted: worktrees.length,
      held: tally('held'),
      recent: tally('recent'),
      abandoned: tally('abandoned'),
    },
    findings: [...inventory.findings, ...failures.map(({ message }) => message), ...reading.findings],
  };
}
