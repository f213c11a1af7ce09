import { dirname } from 'node:path';
import type { Settings } from '../../shared/settings';
import type { Row, StatusDocument } from '../../shared/status';
import { LOCAL_PREFIX } from '../git/refs';
import { type HolderReading, holderReasons, sessionOf, uncommittedOf } from '../holders/read-holders';
import { type ChangesByWorktree, countWork } from '../inventory/changes';
import type { Inventory } from '../inventory/inventory';
import type { Target } from '../inventory/targets';
import type { Worktree } from '../inventory/worktrees';
import type { Ordered } from '../order/read-order';
import { membershipOf } from '../sets/membership';
import type { Placements } from '../topology/placement';
import { type Judged, UNJUDGED } from '../verdicts/judge-rows';
import { matchesBranch } from '../verdicts/landing-branches';
import { unsafeReasonsOf } from './unsafe-reasons';

/** What is known so far. What has not been read yet shows as unknown. */
export interface Facts {
  inventory: Inventory;
  settings: Settings;
  targets: Target[];
  placements: Placements;
  changes?: ChangesByWorktree;
  movedUnder?: Map<string, Row['moved_under']>;
  holders?: HolderReading;
  judged?: Judged;
  /** `null` while the order is awaited, and absent when it was not asked for. */
  ordered?: Ordered | null;
}

/** By path, the worktrees that lie inside each one. */
function nestingOf(worktrees: Worktree[]): Map<string, Worktree[]> {
  const inner = new Map<string, Worktree[]>(worktrees.map(({ path }) => [path, []]));
  for (const worktree of worktrees.filter(({ exists }) => exists)) {
    for (let at = worktree.path; at !== dirname(at); at = dirname(at)) inner.get(dirname(at))?.push(worktree);
  }
  return inner;
}

function rowOf({ id, label, worktree, branch, head }: Target, facts: Facts, inner: Worktree[]): Row {
  const { inventory, settings, placements, judged, holders, ordered } = facts;
  const read = facts.changes?.get(id);
  const changes = read instanceof Error ? undefined : read;
  const row: Row = {
    id,
    label,
    worktree: worktree?.path,
    branch,
    head,
    ...placements.worktrees.get(id),
    set: membershipOf(worktree).set,
    record: membershipOf(worktree).record,
    dirty: worktree && (changes ? countWork(changes, settings.noise) : null),
    upstream: inventory.refs.get(LOCAL_PREFIX + branch)?.upstream,
    locked: worktree?.locked,
    holds_queued_branch: worktree && branch && matchesBranch(branch, settings.queued_branches) ? branch : undefined,
    moved_under: facts.movedUnder?.get(id),
    ...(judged?.rows.get(id) ?? UNJUDGED),
    unsafe_reasons: [],
    session: worktree && (holders ? sessionOf(holders, worktree) : null),
    uncommitted: worktree && holders && uncommittedOf(holders, worktree, { inventory, settings, changes }),
    order: ordered === null && worktree ? null : ordered?.rows.get(id),
  };
  row.unsafe_reasons = unsafeReasonsOf(row, worktree, changes, inner);
  if (worktree && holders) row.unsafe_reasons.push(...holderReasons(holders, worktree));
  return row;
}

export function composeDocument(facts: Facts): StatusDocument {
  const { inventory, targets, placements, changes, judged, holders, ordered } = facts;
  const { repo, trunk, worktrees } = inventory;
  const inner = nestingOf(worktrees);
  const rows = targets.map((target) => rowOf(target, facts, inner.get(target.id) ?? []));
  const primary = rows.find(({ standing }) => standing === 'primary');
  const unread = [...(changes?.values() ?? [])].flatMap((read) => (read instanceof Error ? [read.message] : []));
  return {
    schema: 'agentwt/status/v1',
    repo: { name: repo.name, path: repo.path, git_common_dir: repo.commonDir },
    trunk: { branch: trunk.branch ?? null, source: trunk.source },
    checkout: primary && { branch: primary.branch, dirty: primary.dirty ?? null },
    findings: [
      ...inventory.findings,
      ...unread.sort(),
      ...targets.flatMap(({ worktree }) => membershipOf(worktree).finding ?? []),
      ...[holders, judged, ordered].flatMap((part) => part?.findings ?? []),
    ],
    diagnostics: placements.diagnostics,
    rows,
    train: ordered && ordered.train,
  };
}
