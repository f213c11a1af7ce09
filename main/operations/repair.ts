import { dirname, join, resolve } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import type { Refusal } from '../../shared/operations';
import { findCommonDir, readCommonDir } from '../git/common-dir';
import { readGitFile } from '../git/git-dirs';
import { type Inventory, readInventory } from '../inventory/inventory';
import { resolveTarget } from '../inventory/targets';
import { labelOf } from '../inventory/worktrees';
import { holdsNoFile } from '../migration/hop';
import { findReconnection, findStrays, isAdrift, isOnOtherSystem, ownerOf, type Registered } from '../migration/strays';
import { lstatIfPresent } from '../system/files';
import { ownCommand } from '../topology/diagnostics';
import { resolvedPath } from '../topology/layout';
import { type ArchiveItem, archiveItems } from './archive-step';
import type { DraftItem, Operation } from './operation';
import { type ReconnectItem, reconnectItems } from './reconnect';

type RepairItem = DraftItem & Partial<ArchiveItem & ReconnectItem>;

async function planReconnection({ repo }: Inventory, worktree: Registered, folder: string): Promise<RepairItem> {
  const { path, adminDir } = worktree;
  const pointers = await findReconnection(worktree, folder);
  const isProven = resolvedPath(resolve(folder, readGitFile(folder) ?? '.')) === resolvedPath(adminDir);
  const doubt = readGitFile(folder)
    ? 'Its .git file names this worktree, in a git dir that is gone.'
    : 'Its .git file is gone.';
  return {
    id: folder,
    label: labelOf(worktree),
    summary: `Reconnects the folder ${folder}${folder === path ? '' : `, which was at ${path}`}. No file is moved.`,
    sections: isProven ? [] : [{ title: 'Check that it is the right folder', lines: [doubt], at_stake: true }],
    facts: pointers,
    reconnection: { repo: { path: repo.path, commonDir: repo.commonDir }, adminDir, from: path, to: folder, pointers },
  };
}

function dropRefusals({ path, exists, locked }: Registered): Refusal[] {
  if (exists && lstatIfPresent(path)?.isDirectory() && !canBeRead(path)) {
    return [{ code: 'unreadable', message: `${path} cannot be read.`, remedy: 'Correct its permissions.' }];
  }
  if (locked === undefined) return [];
  const message = `It is locked${locked && ` (${locked.trim()})`}, so its folder may only be away.`;
  return [{ code: 'locked', message, remedy: `Run \`${ownCommand('unlock', path)}\` first.` }];
}

function canBeRead(folder: string): boolean {
  try {
    readGitFile(folder);
    return true;
  } catch {
    return false;
  }
}

function planDrop(inventory: Inventory, worktree: Registered, candidates: string[]): RepairItem {
  const { path, branch, head, exists, fault } = worktree;
  const label = labelOf(worktree);
  const why = exists
    ? `${path} is left as it is: ${fault ?? 'it is a link that leads nowhere'}.`
    : `The folder ${path} is gone.`;
  const advice = `If it was moved, run \`agentwt repair\` with its new path instead. If its drive is away, wait for that.`;
  const ambiguous = {
    code: 'ambiguous',
    message: `It may be ${candidates.join(' or ')}.`,
    remedy: 'Run `agentwt repair` with the right one.',
  };
  return {
    id: path,
    label,
    summary: `Archives its registration, with its index and commits, and drops it.${branch ? ' The branch stays.' : ''}`,
    sections: [{ title: 'Why', lines: [why, advice], at_stake: true }],
    refusals: [...dropRefusals(worktree), ...(candidates.length > 0 ? [ambiguous] : [])],
    facts: [worktree.adminDir, head, exists],
    request: {
      operation: 'repair',
      label,
      summary: `A stale registration. ${why}`,
      members: [{ inventory, label, branch, head, worktree: { ...worktree, exists: false } }],
    },
  };
}

function planAdrift(
  inventory: Inventory,
  worktree: Registered,
  candidates: string[],
): Promise<RepairItem> | RepairItem {
  const { path } = worktree;
  const lacksGitFile =
    canBeRead(path) && lstatIfPresent(path)?.isDirectory() && !lstatIfPresent(join(path, '.git')) && !holdsNoFile(path);
  const folder = candidates.length === 1 ? candidates[0] : candidates.length === 0 && lacksGitFile && path;
  return folder ? planReconnection(inventory, worktree, folder) : planDrop(inventory, worktree, candidates);
}

function refused(id: string, label: string, code: string, message: string, remedy: string): RepairItem {
  return { id, label, summary: 'Stays as it is.', refusals: [{ code, message, remedy }], facts: null };
}

/** The nearest folder at or above `folder` that has a `.git`. */
function checkoutAround(folder: string): string {
  return folder === dirname(folder) || lstatIfPresent(join(folder, '.git')) ? folder : checkoutAround(dirname(folder));
}

async function planNamed(inventory: Inventory, name: string, cwd: string): Promise<RepairItem> {
  const folder = resolvedPath(resolve(cwd, name));
  const owner = canBeRead(folder) ? ownerOf(inventory, folder) : undefined;
  if (owner && isAdrift(owner)) return planReconnection(inventory, owner, folder);
  const isRegistered = inventory.worktrees.some(({ path }) => resolvedPath(path) === folder);
  if (owner && !isRegistered) {
    const message = `${folder} is a copy or a leftover: the worktree that it names is at ${(owner as Registered).path}.`;
    return refused(
      folder,
      folder,
      'copy',
      message,
      'Take what you need from it. Git in it acts on that other worktree.',
    );
  }
  if (!isRegistered && lstatIfPresent(join(folder, '.git'))) {
    const remedy = 'If its registration was archived, restore that first: see `agentwt archive list`.';
    throw new AgentwtError('not_found', `${inventory.repo.name} has no registration for ${folder}.`, remedy);
  }
  const { id, label, worktree } = resolveTarget(inventory, name, cwd);
  if (worktree && isOnOtherSystem(worktree)) {
    const message = `${worktree.path} is on another system, and may be in use there.`;
    return refused(id, label, 'other_system', message, 'Repair it from that one.');
  }
  if (!worktree || !isAdrift(worktree))
    return refused(id, label, 'intact', `${label} needs no repair.`, 'Nothing needs doing.');
  return planAdrift(inventory, worktree, findStrays(inventory, [worktree]).get(worktree)!);
}

async function planAll(inventory: Inventory, cwd: string): Promise<RepairItem[]> {
  const adrift = inventory.worktrees.filter(isAdrift);
  const strays = findStrays(inventory, adrift);
  const here = checkoutAround(resolvedPath(cwd));
  strays.set(ownerOf(inventory, here)!, [here]);
  const items = await Promise.all(adrift.map((worktree) => planAdrift(inventory, worktree, strays.get(worktree)!)));
  // Dropping several unasked would be a prune of the whole repository.
  const isOneOfMany = items.filter(({ request }) => request).length > 1;
  return items.map((item) => ({ ...item, selected: !(item.request && isOneOfMany) }));
}

export function repairOperation(cwd: string, name: string | undefined): Operation<RepairItem> {
  const locate = async (): Promise<string> => {
    const named = name && resolve(cwd, name);
    return named && !(await findCommonDir(cwd)) && lstatIfPresent(named) ? named : cwd;
  };
  return {
    name: 'repair',
    locks: async () => [await readCommonDir(await locate())],
    async plan({ signal }) {
      const inventory = await readInventory(await locate(), signal);
      const items = name ? [await planNamed(inventory, name, cwd)] : await planAll(inventory, cwd);
      const unticked = items.some(({ selected }) => selected === false);
      return {
        title: `Repair ${items.length === 1 ? items[0]!.label : inventory.repo.name}`,
        items,
        notes: unticked ? ['A stale registration is dropped only when you pick it: `agentwt repair PATH`'] : [],
        async apply(accepted, run) {
          await reconnectItems(
            accepted.filter((item): item is ReconnectItem => !!item.reconnection),
            run,
          );
          await archiveItems(
            accepted.filter((item): item is ArchiveItem => !!item.request),
            run,
          );
        },
      };
    },
  };
}
