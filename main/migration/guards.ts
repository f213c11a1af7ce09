import { dirname, join, resolve } from 'node:path';
import type { Refusal } from '../../shared/operations';
import { shellCommand } from '../../shared/text';
import { lockOf, readGitFile } from '../git/git-dirs';
import { type HolderReading, holderReasons } from '../holders/read-holders';
import type { Inventory } from '../inventory/inventory';
import { labelOf, type Worktree } from '../inventory/worktrees';
import { dataPath } from '../system/data-folder';
import { isInside, lstatIfPresent } from '../system/files';
import { ownCommand } from '../topology/diagnostics';
import { resolvedPath } from '../topology/layout';
import type { Contents } from './contents';
import { within } from './routes';

const HOLDER_REMEDIES: Record<string, Pick<Refusal, 'remedy' | 'passed_by'>> = {
  live_agent: { remedy: 'End that session first.' },
  held: { remedy: 'End it first: paths that it has noted would lead nowhere.', passed_by: 'ignore_holders' },
  holders_unknown: { remedy: 'See the findings of `agentwt status`.', passed_by: 'ignore_holders' },
};

function occupancyRefusals(worktree: Worktree, holders: HolderReading): Refusal[] {
  const { path, adminDir } = worktree;
  const refusals = holderReasons(holders, worktree).flatMap((reason): Refusal[] => {
    const advice = HOLDER_REMEDIES[reason.code];
    return advice ? [{ ...reason, ...advice }] : [];
  });
  const lock = adminDir && lockOf(adminDir);
  if (lock !== undefined) {
    const message = `It is locked${lock && ` (${lock})`}.`;
    refusals.push({ code: 'locked', message, remedy: `Run \`${ownCommand('unlock', path)}\` first.` });
  }
  const indexLock = adminDir && join(adminDir, 'index.lock');
  if (indexLock && lstatIfPresent(indexLock)) {
    const remedy = `Wait for it. If no git is running, run \`${shellCommand('rm', indexLock)}\``;
    refusals.push({ code: 'git_busy', message: 'Git is at work in it, or has crashed there.', remedy });
  }
  return refusals;
}

/** The worktrees below a real path. */
export function worktreesInside({ worktrees }: Inventory, folder: string): Worktree[] {
  return worktrees.filter(({ path, exists }) => exists && path !== folder && within(path, folder));
}

/** Who or what is using a worktree, or one inside it. It is cheap enough to ask again just before the move. */
export function inUseRefusals(inventory: Inventory, worktree: Worktree, holders: HolderReading): Refusal[] {
  const inner = worktreesInside(inventory, worktree.path).flatMap((one) =>
    occupancyRefusals(one, holders).map((refusal) => ({
      ...refusal,
      code: refusal.code === 'locked' ? 'locked_inside' : refusal.code,
      message: `The worktree of ${labelOf(one)} lies inside it, and cannot move. ${refusal.message}`,
    })),
  );
  return [...occupancyRefusals(worktree, holders), ...inner];
}

/** What about the folder itself keeps it from moving. */
export function folderRefusals(
  inventory: Inventory,
  worktree: Worktree,
  contents: Contents,
  copied: boolean,
): Refusal[] {
  const { path } = worktree;
  const real = resolvedPath(path);
  const refusals: Refusal[] = [];
  const refuse = (code: string, message: string, remedy: string): void => void refusals.push({ code, message, remedy });
  if (lstatIfPresent(path)?.isSymbolicLink()) {
    refuse('symlinked', `${path} is a link to ${real}.`, `Run \`${ownCommand('repair', real)}\` first.`);
  }
  if (isInside(inventory.repo.commonDir, real)) {
    refuse('holds_repository', 'The repository itself lies inside it.', 'Move the repository out of it first.');
  }
  if (isInside(resolvedPath(dataPath()), real)) {
    refuse('holds_data_folder', "Agentwt's data folder lies inside it.", 'Point AGENTWT_HOME somewhere else.');
  }
  const mount = contents.mounts.find((name) => copied || name === '');
  if (mount !== undefined) refuse('mount_inside', `${join(real, mount)} is a mount.`, 'Unmount it first.');
  if (copied && contents.unreadable[0] !== undefined) {
    refuse('unreadable', `${join(real, contents.unreadable[0])} cannot be read.`, 'Correct its permissions.');
  }
  for (const folder of contents.checkouts.map((name) => join(real, name))) {
    const gitDir = resolve(folder, readGitFile(folder) ?? '.git');
    const isForeign = dirname(dirname(resolvedPath(gitDir))) !== inventory.repo.commonDir;
    if (!isForeign || !lstatIfPresent(join(gitDir, 'locked'))) continue;
    const remedy = `Run \`${shellCommand('git', '-C', folder, 'worktree', 'unlock', folder)}\` first.`;
    refuse('locked_inside', `${folder} is a locked worktree of another repository.`, remedy);
  }
  return refusals;
}
