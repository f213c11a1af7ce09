import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import type { WhereReport } from '../../shared/topology';
import { readRepositoryFacts } from '../git/repository';
import { type Inventory, readInventory } from '../inventory/inventory';
import { type Worktree, worktreeAround } from '../inventory/worktrees';
import { realPath, unlessMissing } from '../system/files';
import { countSeverity } from './diagnostics';
import { allDiagnostics } from './placement';
import { survey } from './survey';

const SEE_TOPOLOGY = 'Name a folder inside one of the worktrees that `agentwt topology` lists.';

async function worktreeHolding({ repo, worktrees }: Inventory, path: string): Promise<Worktree> {
  const folder = realPath(resolve(repo.path, path));
  if (!unlessMissing(() => statSync(folder))?.isDirectory()) {
    throw new AgentwtError('not_found', `There is no folder ${folder}.`, SEE_TOPOLOGY);
  }
  const worktree = worktreeAround(worktrees, folder);
  // Another repository may lie inside one of our worktrees.
  if (worktree?.fault) return worktree;
  const facts = worktree && (await readRepositoryFacts({ cwd: folder, signal: repo.signal }));
  if (worktree && facts?.commonDir === repo.commonDir) return worktree;
  throw new AgentwtError('invalid_input', `${folder} is in no worktree of ${repo.name}.`, SEE_TOPOLOGY);
}

/** About the worktree around `folder`, or around `path`, which is relative to the primary checkout. */
export async function readWhere(folder: string, path?: string, signal?: AbortSignal): Promise<WhereReport> {
  const inventory = await readInventory(folder, signal);
  const wanted = path === undefined ? inventory.current : await worktreeHolding(inventory, path);
  if (!wanted) {
    throw new AgentwtError(
      'not_found',
      `${folder} is in no registered worktree of ${inventory.repo.name}.`,
      `${SEE_TOPOLOGY} For a worktree that was moved by hand, run \`agentwt repair\` in it.`,
    );
  }
  const { header, placements, states, findings } = await survey(inventory, [wanted]);
  const worktree = states[0]!;
  const { standing, diagnostics } = worktree;
  return {
    ...header,
    worktree,
    canonical:
      standing && (standing === 'primary' ? diagnostics.length === 0 : ['canonical', 'detached'].includes(standing)),
    repository_errors: countSeverity(allDiagnostics(placements), 'error'),
    findings,
  };
}
