import type { Settings } from '../../shared/settings';
import type { Inventory } from '../inventory/inventory';
import { readProcessTable } from './processes/read-table';
import { AGENTS, type HolderReading, readHolders } from './read-holders';
import type { WatchedFolder } from './scene';
import { taskFolderOf } from './tasks';

/** Where agents leave traces, whatever the repository. They need not exist yet. */
export function agentFolders(settings: Settings): WatchedFolder[] {
  return AGENTS.flatMap((agent) => agent.folders(settings));
}

/** Where a repository's tasks and episodes are recorded. These are usually ignored by git, and need not exist. */
export function taskFolders({ worktrees }: Inventory): WatchedFolder[] {
  return worktrees.map(({ path }) => ({ path: taskFolderOf(path), recursive: true }));
}

/** Equal for two readings exactly when they have the same holders, in the same states. */
export function signatureOf({ holders }: HolderReading): string {
  return JSON.stringify([...holders]);
}

/**
 * The present signature of each repository, from one scan of processes and with no git. A killed process leaves no
 * trace to watch, so call it on a timer. Pass `search` after an event in `agentFolders`, to look for new rollouts too.
 */
export async function readSignatures(
  repositories: { inventory: Inventory; settings: Settings }[],
  { search = false } = {},
): Promise<string[]> {
  // Where the scan fails, each reading tries again and reports it.
  const processes = await readProcessTable().catch(() => undefined);
  const signatures: string[] = [];
  for (const [i, { inventory, settings }] of repositories.entries()) {
    // What one search finds is remembered for every repository.
    signatures.push(signatureOf(await readHolders(inventory, settings, { processes, quick: !search || i > 0 })));
  }
  return signatures;
}
