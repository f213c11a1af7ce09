import { describeProof, describeVerdict } from '../../shared/describe';
import { AgentwtError } from '../../shared/errors';
import type { Row } from '../../shared/status';
import { count, shortOid } from '../../shared/text';
import type { ArchiveRequest } from '../archive/request';
import { readCommonDir } from '../git/common-dir';
import { displayPath } from '../git/paths';
import { LOCAL_PREFIX } from '../git/refs';
import type { ChangedPath } from '../git/status';
import { isNoise, withoutNoise } from '../inventory/changes';
import { readInventory } from '../inventory/inventory';
import { resolveTarget } from '../inventory/targets';
import { readStatus } from '../status/read-status';
import type { Reading } from '../status/reading';
import { listLandingBranches } from '../verdicts/landing-branches';
import { type ArchiveItem, archiveItems } from './archive-step';
import { type Inside, lookInside } from './look-inside';
import type { Operation } from './operation';
import { listSection } from './plan-section';
import { refuseRemoval } from './removal-guard';

export const ARCHIVE_NOTE =
  'Everything goes to the archive, so no disk space is freed until you slim or purge it there.';

function describeChange({ path, untracked, conflicted, unstaged }: ChangedPath): string {
  const state = untracked ? 'new' : conflicted ? 'conflicted' : unstaged ? 'edited' : 'staged';
  return `${displayPath(path)} (${state})`;
}

function describeRemoval(row: Row, deleteBranch: boolean): string {
  if (!row.worktree) return 'Deletes the branch.';
  return row.branch
    ? `Removes the worktree ${deleteBranch ? 'and' : 'but keeps'} its branch.`
    : 'Removes the worktree.';
}

/** One row's removal: its guards, what is at stake, and what to archive. `inside` comes from `lookInside`. */
export function planRemoval(reading: Reading, row: Row, inside: Inside, deleteBranch: boolean): ArchiveItem {
  const { inventory, settings } = reading;
  const { id, label, branch, head, verdicts, contained_in: proofs } = row;
  const worktree = inventory.worktrees.find(({ path }) => path === row.worktree);
  const read = reading.changes.get(id);
  const changes = read instanceof Error ? undefined : read;
  const work = changes ? withoutNoise(changes, settings.noise) : [];
  const noise =
    changes?.paths.filter((entry) => isNoise(entry, settings.noise)).map(({ path }) => displayPath(path)) ?? [];
  const isContained = verdicts?.state === 'no_work' || Boolean(proofs?.length);
  const unlanded = isContained ? [] : (verdicts?.unpicked.filter(({ applied }) => !applied) ?? []);
  const verdict =
    proofs?.[0] && ['pending', 'partial'].includes(verdicts?.state ?? '')
      ? describeProof(proofs[0])
      : describeVerdict(row);
  const from = inventory.refs.get(LOCAL_PREFIX + row.from) ?? [];

  const request: ArchiveRequest = {
    operation: 'remove',
    label,
    summary: work.length > 0 ? `${verdict} It had ${count(work.length, 'uncommitted file')}.` : verdict,
    members: [
      {
        inventory,
        label,
        worktree,
        branch,
        head,
        deleteBranch,
        bases: [listLandingBranches(inventory, settings), from].flat().map((ref) => ref.head),
        ignored: inside.ignored,
        untracked: changes?.paths.length
          ? changes.paths.filter((entry) => entry.untracked).map(({ path }) => displayPath(path))
          : undefined,
      },
    ],
  };
  const uncommitted = [
    ...work.map(describeChange),
    ...inside.hiddenEdits.map((path) => `${path} (edited, hidden from git)`),
  ];
  return {
    id,
    label,
    summary: `${describeRemoval(row, deleteBranch)} ${verdict}`,
    sections: [
      ...listSection(
        'Commits that have not landed',
        unlanded.map(({ commit, subject }) => `${shortOid(commit)} ${subject}`),
        true,
      ),
      ...listSection('Uncommitted work', uncommitted, true),
      ...listSection('Ignored files, which go to the archive too', [...inside.ignored, ...noise]),
    ],
    refusals: refuseRemoval(reading, row, worktree, inside, deleteBranch),
    facts: [head, branch, deleteBranch, uncommitted, inside.repositories],
    request,
  };
}

/** Fresh removals for the rows that `names` name, seen from `folder`. */
export async function planRemovals(
  folder: string,
  names: string[],
  deleteBranch: boolean,
  signal?: AbortSignal,
): Promise<ArchiveItem[]> {
  const inventory = await readInventory(folder, signal);
  const targets = [
    ...new Map(names.map((name) => resolveTarget(inventory, name, folder)).map((one) => [one.id, one])).values(),
  ];
  const [reading, insides] = await Promise.all([
    readStatus(folder, { order: false, only: targets.map(({ id }) => id), signal }),
    Promise.all(targets.map(({ worktree }) => lookInside(worktree, signal))),
  ]);
  return targets.map((target, i) => {
    const row = reading.document.rows.find(({ id }) => id === target.id);
    if (row) return planRemoval(reading, row, insides[i]!, deleteBranch);
    throw new AgentwtError('changed', `${target.label} changed while it was being read.`, 'Try again.');
  });
}

export function removeOperation(folder: string, names: string[], deleteBranch: boolean): Operation<ArchiveItem> {
  return {
    name: 'remove',
    locks: async () => [await readCommonDir(folder)],
    async plan({ signal }) {
      const items = await planRemovals(folder, names, deleteBranch, signal);
      const title = `Remove ${items.length === 1 ? items[0]!.label : count(items.length, 'target')}`;
      return { title, items, notes: [ARCHIVE_NOTE], apply: archiveItems };
    },
  };
}
