import { isAbsolute, join } from 'node:path';
import type { Refusal } from '../../shared/operations';
import type { Reason, Row } from '../../shared/status';
import { count, shellCommand } from '../../shared/text';
import { usersOfBranch } from '../inventory/branch-use';
import type { Worktree } from '../inventory/worktrees';
import type { Reading } from '../status/reading';
import { isInside, lstatIfPresent } from '../system/files';
import { isLandingBranch } from '../verdicts/landing-branches';
import { type FolderContents, type Inside, isLink } from './look-inside';

type Advice = Pick<Refusal, 'remedy' | 'passed_by'>;

const forced = (remedy: string): Advice => ({ remedy, passed_by: 'force' });
const MOVE_INNER = { remedy: 'Remove or migrate that worktree first.' };
const MOVE_REPOSITORY = forced('Move it out first, unless it can go to the archive too.');
const MAKE_READABLE = forced('Make it readable first.');
const KEEP_BRANCH = { remedy: 'Leave the branch. A linked worktree of it can be removed without it.' };

function adviceFor(code: string, { id, label }: Row): Advice {
  const run = (...words: string[]): string => `\`${shellCommand('agentwt', ...words)}\``;
  const unlock = { remedy: `Unlock it first, with ${run('unlock', id)}.` };
  const advice: Record<string, Advice> = {
    primary: { remedy: 'Only linked worktrees can be removed.' },
    base_branch: KEEP_BRANCH,
    locked: unlock,
    stale_lock: unlock,
    unreadable: { remedy: `Reconnect it, or drop its registration, with ${run('repair', id)}.` },
    missing: forced(`If it was moved, run ${run('repair')} with its new path.`),
    in_progress: { remedy: 'Finish or abort that first.' },
    contains_worktree: MOVE_INNER,
    nested_checkout: MOVE_REPOSITORY,
    changes_unknown: MAKE_READABLE,
    uncommitted: forced('Commit what should stay.'),
    moved_under: forced(`Bring its files level first, with the command that ${run('status')} gives.`),
    not_landed: forced(`Land it first, with ${run('merge', label)}.`),
    reverted: forced('Land it again if it is still wanted.'),
    verdict_unknown: forced(`The findings of ${run('status')} say why.`),
    live_agent: { remedy: 'End that session first.' },
    held: { remedy: 'End it first.', passed_by: 'ignore_holders' },
    holders_unknown: { remedy: 'Check that nothing is working there.', passed_by: 'ignore_holders' },
  };
  return advice[code] ?? { remedy: `See ${run('status')}.` };
}

/** What no flag, or only `force`, lets leave with a folder. */
export function refuseContents({ mounts, worktrees, repositories, blindSpots }: FolderContents): Refusal[] {
  return [
    ...mounts.map((path) => ({ code: 'contains_mount', message: `${path} is a mount.`, remedy: 'Unmount it first.' })),
    ...worktrees.map((path) => ({
      code: 'contains_worktree',
      message: `The worktree ${path} is inside it.`,
      ...MOVE_INNER,
    })),
    ...repositories.map((path) => ({
      code: 'nested_checkout',
      message: `Another repository is checked out inside it, at ${path}/`,
      ...MOVE_REPOSITORY,
    })),
    ...blindSpots.slice(0, 1).map((cause) => ({
      code: 'contents_unknown',
      message: `A part of it could not be looked at: ${cause}`,
      ...MAKE_READABLE,
    })),
  ];
}

function refuseWorktree({ path, adminDir, primary }: Worktree, inside: Inside, commonDir: string): Refusal[] {
  const refusals = refuseContents(inside);
  const add = (code: string, message: string, advice: Advice): void => void refusals.push({ code, message, ...advice });
  if (primary) return refusals;
  if (!adminDir || !isAbsolute(path) || isInside(path, join(commonDir, 'worktrees'))) {
    add('other_system', `It is registered at ${path}, on another system.`, { remedy: 'Remove it from there.' });
    return refusals;
  }
  if (isLink(path)) add('link', `${path} is now a link.`, { remedy: 'Run `agentwt repair` with the real folder.' });
  else if (isInside(commonDir, path))
    add('primary', 'It holds the repository itself.', { remedy: 'Move that out first.' });
  const lock = join(adminDir, 'index.lock');
  if (lstatIfPresent(lock))
    add('git_busy', 'Git is at work in it.', { remedy: `Wait, or if no git is running, delete ${lock}` });
  if (inside.hiddenEdits.length > 0) {
    const message = `It has ${count(inside.hiddenEdits.length, 'edited file')} that git was told not to look at.`;
    add('hidden_edits', message, forced('Copy out what should stay.'));
  }
  for (const name of inside.unpushedSubmodules) {
    add('submodule_commits', `The submodule ${name} has commits that were never pushed.`, forced('Push them first.'));
  }
  return refusals;
}

function refuseBranch(
  { branch, label, worktree }: Row,
  { inventory, settings }: Reading,
  deleteBranch: boolean,
): Refusal[] {
  if (!branch) return [];
  if ((deleteBranch || !worktree) && isLandingBranch(branch, inventory.trunk, settings)) {
    return [{ code: 'base_branch', message: `${label} is a landing branch.`, ...KEEP_BRANCH }];
  }
  const others =
    deleteBranch || !worktree ? usersOfBranch(inventory.worktrees, branch).filter((path) => path !== worktree) : [];
  const refusals: Refusal[] = others.map((path) => ({
    code: 'branch_in_use',
    message: `${path} is using the branch.`,
    remedy: 'Finish there, or switch it to another branch.',
  }));
  if (worktree || deleteBranch) return refusals;
  const message = 'It has no worktree, so only the branch could go.';
  return [...refusals, { code: 'only_a_branch', message, remedy: 'Leave it as it is.', passed_by: 'delete_branch' }];
}

/** Every reason not to remove a row, each with its next step and the flag that passes it, if one does. */
export function refuseRemoval(
  reading: Reading,
  row: Row,
  worktree: Worktree | undefined,
  inside: Inside,
  deleteBranch: boolean,
): Refusal[] {
  const refusals = [
    ...row.unsafe_reasons.map((reason: Reason) => ({ ...reason, ...adviceFor(reason.code, row) })),
    ...(worktree ? refuseWorktree(worktree, inside, reading.inventory.repo.commonDir) : []),
    ...refuseBranch(row, reading, deleteBranch),
  ];
  const distinct = [...new Map(refusals.map((refusal) => [refusal.message, refusal])).values()];
  // What no flag passes comes first, so that nobody is sent to try a flag in vain.
  return [...distinct.filter(({ passed_by }) => !passed_by), ...distinct.filter(({ passed_by }) => passed_by)];
}

/** For an operation that has no flag to pass a refusal with. */
export function withoutFlags(refusals: Refusal[] = []): Refusal[] {
  return refusals.map(({ code, message, remedy }) => ({ code, message, remedy }));
}
