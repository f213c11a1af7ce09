import { AgentwtError } from '../../shared/errors';
import type { PlanSection, Refusal } from '../../shared/operations';
import type { Settings } from '../../shared/settings';
import { displayPath } from '../git/paths';
import { LOCAL_PREFIX } from '../git/refs';
import { type ChangesByWorktree, withoutNoise } from '../inventory/changes';
import type { Inventory } from '../inventory/inventory';
import type { Target } from '../inventory/targets';
import type { Worktree } from '../inventory/worktrees';
import { worktreesHolding } from './destination';
import type { Work } from './recipe';
import { refusals } from './refusals';
import { section } from './sections';

export function sourceOf({ label, branch, head }: Target): Pick<Work, 'label' | 'head' | 'ref'> {
  if (!head) throw new AgentwtError('no_commit', `${label} has no commit yet.`, 'Commit something there first.');
  return { label, head, ref: branch && LOCAL_PREFIX + branch };
}

/** Its own worktree, or the one that is rebasing its branch. */
export function worktreesOf(
  inventory: Inventory,
  { worktree, branch }: Pick<Target, 'worktree' | 'branch'>,
): Worktree[] {
  if (worktree) return [worktree];
  return branch ? worktreesHolding(inventory, branch) : [];
}

/** What the state of a source's worktrees means for landing its commits. */
export function inspectSource(
  worktrees: Worktree[],
  changes: ChangesByWorktree,
  { noise }: Settings,
): { refusals: Refusal[]; sections: PlanSection[] } {
  const found = worktrees.map(({ path }) => {
    const own = changes.get(path);
    if (own instanceof Error) return { refusals: [refusals.unreadable(own.message)], sections: [] };
    const edits = own ? withoutNoise(own, noise).map((entry) => displayPath(entry.path)) : [];
    return {
      refusals: own?.inProgress ? [refusals.inProgress(path, own.inProgress)] : [],
      sections: section('Uncommitted edits stay behind', edits, true),
    };
  });
  return { refusals: found.flatMap((own) => own.refusals), sections: found.flatMap((own) => own.sections) };
}
