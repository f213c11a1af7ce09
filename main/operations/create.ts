import type { Refusal } from '../../shared/operations';
import type { InspectReport } from '../../shared/topology';
import { planPreparation } from '../checkouts/prepare';
import { asRemoteBranch, chooseOrigin, describeOrigin } from '../checkouts/start-point';
import { readCommonDir } from '../git/common-dir';
import { LOCAL_PREFIX } from '../git/refs';
import { type Inventory, readInventory } from '../inventory/inventory';
import { isReadable } from '../inventory/worktrees';
import { newRecord, type RecordOptions } from '../sets/record';
import { projectOf } from '../sets/workspace';
import { readSettings, settingsFor } from '../settings/store';
import { realPath } from '../system/files';
import { inspectBranch } from '../topology/inspect';
import { requirePrimary } from '../topology/layout';
import { type CreateItem, proposeCreation, recordSection } from './create-step';
import type { Operation } from './operation';
import { listSection } from './plan-section';

interface CreateWish extends RecordOptions {
  branch: string;
  from?: string;
}

function obstaclesOf({ branch, expected_path, diagnostics }: InspectReport, { repo }: Inventory): Refusal[] {
  // That it is checked out elsewhere comes last in the report, and says the most.
  const found = diagnostics.map(({ code, message, remedy }) => ({ code, message, remedy: `Run: ${remedy}` })).reverse();
  if (found.length > 0 || expected_path !== repo.path) return found;
  const message = `${branch} is the trunk, which belongs in the primary checkout ${repo.path}.`;
  return [{ code: 'trunk_in_primary', message, remedy: 'Switch to it there, or name another branch.' }];
}

/** A bare repository has no primary checkout, so the worktree of its trunk stands in. */
function sourceOf({ worktrees, trunk, current }: Inventory): string | undefined {
  const candidates = [
    worktrees.find(({ primary }) => primary),
    worktrees.find(({ branch }) => branch === trunk.branch),
  ];
  return [...candidates, current].find((worktree) => worktree && isReadable(worktree))?.path;
}

async function planCreate(folder: string, wish: CreateWish, signal?: AbortSignal): Promise<CreateItem> {
  const [inventory, settings] = await Promise.all([readInventory(folder, signal), readSettings()]);
  const { repo, refs, current } = inventory;
  const record = newRecord(await projectOf(repo), wish);
  const remote = wish.from === undefined ? asRemoteBranch(refs, wish.branch) : undefined;
  const report = await inspectBranch(folder, remote?.branch ?? wish.branch, signal);
  const { branch, worktree } = report;
  const path = report.canonical ? worktree!.path : realPath(report.expected_path);
  const { setup_command: setup } = settingsFor(settings, repo.path);
  // Whether it exists yet is no fact, so that two calls for one branch both end with its path.
  const item = { id: path, label: branch, path, facts: [wish.from, setup], preparations: [] };

  if (report.canonical && inventory.worktrees.some((one) => one.path === path && isReadable(one))) {
    const unused = recordSection(record).length > 0 || wish.from ? ' It is left as it is, record included.' : '';
    return { ...item, summary: `It exists already at ${path}${unused && `.${unused}`}` };
  }
  requirePrimary(inventory);
  const from = refs.has(LOCAL_PREFIX + branch) ? wish.from : (wish.from ?? remote?.from);
  const origin = await chooseOrigin({ commonDir: repo.commonDir, branch, from, folder: current?.path ?? folder }, refs);
  const source = sourceOf(inventory);
  const steps = planPreparation({ source, setup });
  const refusals = [...obstaclesOf(report, inventory), ...steps.refusals];
  if ('refusal' in origin || refusals.length > 0) {
    const all = 'refusal' in origin ? [...refusals, origin.refusal] : refusals;
    return { ...item, summary: `Cannot be created at ${path}`, refusals: all };
  }
  const addition = { ...origin, label: branch, commonDir: repo.commonDir, path, branch, record };
  return {
    ...item,
    summary: `Checks out ${describeOrigin(branch, origin)} at ${path}`,
    sections: [...listSection('Then', steps.lines), ...recordSection(record)],
    preparations: [{ addition, source, setup }],
  };
}

export function createOperation(folder: string, wish: CreateWish): Operation<CreateItem> {
  return {
    name: 'create',
    locks: async () => [await readCommonDir(folder)],
    async plan({ signal }) {
      const item = await planCreate(folder, wish, signal);
      return proposeCreation(`Create a worktree for ${item.label}`, item);
    },
  };
}
