import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import type { InspectReport } from '../../shared/topology';
import { LOCAL_PREFIX } from '../git/refs';
import { readInventory } from '../inventory/inventory';
import { diagnoseDestination } from './destination';
import { diagnose, ownCommand } from './diagnostics';
import { branchNameFault, primaryUnknown } from './layout';
import { survey } from './survey';

export async function inspectBranch(folder: string, name: string, signal?: AbortSignal): Promise<InspectReport> {
  const branch = name.startsWith(LOCAL_PREFIX) ? name.slice(LOCAL_PREFIX.length) : name;
  const fault = branchNameFault(branch);
  if (fault) {
    const message = `No worktree path can be derived from ${JSON.stringify(name)}: ${fault}.`;
    throw new AgentwtError('invalid_input', message, 'Name a valid branch, such as fix/cart.');
  }
  const inventory = await readInventory(folder, signal);
  const { repo, trunk } = inventory;
  const checkouts = inventory.worktrees.filter((worktree) => worktree.branch === branch);
  const { placements, states, findings } = await survey(inventory, checkouts);
  if (!placements.primary) throw primaryUnknown(inventory);
  const worktree = states.find(({ standing }) => standing === 'canonical') ?? states[0];

  const belongsInPrimary = branch === trunk.branch && !repo.bare;
  const expected = belongsInPrimary ? placements.primary : join(placements.container, branch);
  const canonical = belongsInPrimary ? states[0]?.kind === 'primary' : worktree?.standing === 'canonical';
  const diagnostics = states.flatMap((state) => state.diagnostics);
  if (!worktree && !belongsInPrimary) {
    diagnostics.push(...diagnoseDestination(placements, { branch, expected }, ownCommand('create', branch)));
  } else if (worktree && !canonical && worktree.exists && states.length === 1 && diagnostics[0]) {
    const message = `${branch} is checked out at ${worktree.path}, so it cannot have a second worktree.`;
    const subject = { path: worktree.path, branch, expected };
    diagnostics.push(diagnose('branch_already_checked_out', subject, message, diagnostics[0].remedy));
  }
  return {
    branch,
    branch_exists: inventory.refs.has(LOCAL_PREFIX + branch),
    expected_path: expected,
    destination_exists: existsSync(expected),
    worktree: belongsInPrimary ? states[0] : worktree,
    canonical,
    diagnostics,
    findings,
  };
}
