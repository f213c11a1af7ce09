import type { Reason, Row } from '../../shared/status';
import { count, shortOid } from '../../shared/text';
import { displayPath } from '../git/paths';
import type { Changes } from '../inventory/changes';
import type { Worktree } from '../inventory/worktrees';

function commitReasons({ verdicts, contained_in, worktree, label }: Row): Reason[] {
  if (!verdicts) return [{ code: 'verdict_unknown', message: 'Whether its commits have landed is unknown.' }];
  const { state, unpicked, reverted_by: revertedBy = '' } = verdicts;
  // A landing branch is never deleted, but a linked worktree of one can go.
  if (state === 'base') return worktree ? [] : [{ code: 'base_branch', message: `${label} is a landing branch.` }];
  if (state === 'reverted')
    return [{ code: 'reverted', message: `Its landing was undone by ${shortOid(revertedBy)}.` }];
  if (state === 'no_work' || contained_in?.length) return [];
  const unlanded = unpicked.filter(({ applied }) => !applied).length;
  const message =
    unlanded > 0 ? `It has ${count(unlanded, 'commit')} that did not land.` : 'It has changes that did not land.';
  return [{ code: 'not_landed', message }];
}

function fileReasons(row: Row, worktree: Worktree, changes: Changes | undefined, inner: Worktree[]): Reason[] {
  const { dirty, moved_under: moved } = row;
  const reasons: Reason[] = [];
  const add = (code: string, message: string): void => void reasons.push({ code, message });
  if (worktree.primary) add('primary', 'It is the primary checkout.');
  if (worktree.locked !== undefined)
    add('locked', worktree.locked ? `It is locked: ${worktree.locked}` : 'It is locked.');
  if (worktree.fault) add('unreadable', `It cannot be read as this worktree: ${worktree.fault}.`);
  else if (!worktree.exists) add('missing', 'Its folder is gone or has moved, so what it holds is unknown.');
  else if (!dirty) add('changes_unknown', 'Whether it has uncommitted work is unknown.');
  if (dirty?.in_progress) add('in_progress', `A ${dirty.in_progress} is in progress.`);
  // Still a reason: the commit that its files are at may be on no branch any more.
  if (moved)
    add('moved_under', `Its branch was moved under it, and its files are still those of ${shortOid(moved.from)}.`);
  if (changes && dirty) {
    const files = moved ? moved.edited + dirty.untracked : changes.paths.length - dirty.noise;
    if (files > 0) add('uncommitted', `It has ${count(files, 'uncommitted file')}.`);
  }
  if (worktree.primary) return reasons;

  for (const { path } of inner) add('contains_worktree', `The worktree ${path} is inside it.`);
  for (const folder of changes?.nestedCheckouts.map(displayPath) ?? []) {
    const isRegistered = inner.some(({ path }) => `${path.replaceAll('\\', '/')}/`.endsWith(`/${folder}`));
    if (!isRegistered) add('nested_checkout', `Another repository is checked out inside it, at ${folder}`);
  }
  return reasons;
}

/** Why a row cannot simply be removed, apart from who holds it. `inner` are the worktrees inside its own. */
export function unsafeReasonsOf(
  row: Row,
  worktree: Worktree | undefined,
  changes: Changes | undefined,
  inner: Worktree[],
): Reason[] {
  return [...(worktree ? fileReasons(row, worktree, changes, inner) : []), ...commitReasons(row)];
}
