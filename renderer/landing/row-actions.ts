import { ArrowDownToLine, GitMerge, TrainFront } from 'lucide-react';
import { whyAgentBlocks } from '../../shared/holder-words';
import type { Row } from '../../shared/status';
import type { RowAction } from '../worktrees/row-actions';
import { hasCommitsToLand, land, merge, sync, whyNotLandable } from './operations';

function whyNotSync({ branch, counts, from, verdicts, upstream }: Row): string | undefined {
  if (!branch) return 'It is on no branch.';
  const distances = [counts?.from, counts?.default, verdicts?.state === 'base' ? upstream : undefined];
  const isLevel = counts?.default && !distances.some((distance) => distance?.behind);
  return isLevel ? `It has all of ${from ?? 'its base'} already.` : undefined;
}

export const LANDING_ACTIONS: RowAction[] = [
  {
    command: 'merge',
    label: 'Merge',
    icon: GitMerge,
    changes: true,
    why: whyNotLandable,
    isNext: (row) =>
      Boolean(row.order?.train_position && row.dirty?.clean) && hasCommitsToLand(row) && row.session?.status !== 'busy',
    run: ([row], repo) => merge(repo, row),
  },
  {
    command: 'sync',
    label: 'Sync',
    icon: ArrowDownToLine,
    changes: true,
    why: (row) => whyAgentBlocks(row) ?? whyNotSync(row),
    isNext: ({ verdicts, dirty, standing }) =>
      verdicts?.state === 'no_work' && dirty?.clean === true && standing === 'canonical',
    run: ([row], repo) => sync(repo, row),
  },
  {
    command: 'land_selected',
    label: 'Land',
    icon: TrainFront,
    changes: true,
    takesMany: true,
    rare: true,
    why: (row) => (hasCommitsToLand(row) ? undefined : 'It has no commits that wait to land.'),
    run: (rows, repo) => land(repo, { targets: rows.map(({ id }) => id) }),
  },
];
