import type { RowOrder } from '../../shared/order';
import type { VerdictState } from '../../shared/status';
import { type Commit, reaches } from '../history/graph';
import type { Target } from '../inventory/targets';
import type { History } from '../verdicts/history';
import { beginningOf } from '../verdicts/origin';
import { type Outcome, type Simulator, type Tip, tipOf } from './simulator';
import type { Snapshot } from './snapshots';

/** A row that takes part in the order. */
export interface Entrant {
  id: string;
  /** What would land: its head, or its head with the uncommitted edits. */
  tip: Tip;
  /** What it is merged into first: the trunk, as seen from `bases`. */
  trunk: Tip;
  /** Its head, where that has unlanded commits. */
  committed?: Pick<Entrant, 'tip' | 'bases'>;
  /** Its commits that the trunk lacks. */
  own: Commit[];
  bases: Tip[];
  /** Its uncommitted edits hold a merge of the trunk. */
  isMerging?: boolean;
  /** Where its reflog says that it began. */
  beginning?: Commit;
  snapshot?: RowOrder['snapshot'];
}

export function hasUnlandedCommits(state: VerdictState | undefined): boolean {
  return state === 'pending' || state === 'partial';
}

export function entrantOf(
  target: Target,
  state: VerdictState,
  snapshot: Snapshot | undefined,
  { graph, trunk, reflogOf }: History,
  simulator: Simulator,
): Entrant {
  const [head, trunkCommit] = [graph.get(target.head!), graph.get(trunk.head)];
  const line = graph.line(trunkCommit);
  const { own, bases } = line.relate(head);
  const tipOn = (...parents: Commit[]): Tip =>
    snapshot ? simulator.commit(snapshot.tree, parents.map(tipOf), snapshot.write) : tipOf(head);
  const entrant = { id: target.id, tip: tipOn(head), trunk: tipOf(trunkCommit), snapshot: snapshot?.state };
  if (hasUnlandedCommits(state) || own.length === 0) {
    const committed = own.length > 0 ? { tip: tipOf(head), bases: bases.map(tipOf) } : undefined;
    const beginning = graph.find(beginningOf(reflogOf(target))?.commit);
    // What an unfinished merge of the trunk has brought in is not the row's own work.
    const merging = graph.find(snapshot?.merging);
    const isMerging = merging && line.contains(merging) && bases.every((base) => reaches(merging, base));
    const start = isMerging
      ? { tip: tipOn(head, merging), bases: [tipOf(merging)], isMerging }
      : { bases: bases.map(tipOf) };
    return { ...entrant, ...start, committed, own, beginning };
  }
  // Its commits landed under other ids and could conflict with their own later history, so only its edits are replayed.
  const trunkOnHead = simulator.commit(trunkCommit.tree, [tipOf(head)]);
  return { ...entrant, trunk: trunkOnHead, own: [], bases: [tipOf(head)] };
}

/** Its one merge base with the trunk, once `landed` have joined that. Absent where only git can tell. */
function mergeBaseOf({ own, bases, isMerging }: Entrant, landed: Commit[] | Set<Commit>): Tip | undefined {
  const joined = landed instanceof Set ? landed : new Set(landed);
  const shared = own.findLast((commit) => joined.has(commit));
  if (!shared) return bases.length === 1 ? bases[0] : undefined;
  return !isMerging && own.every(({ parentOids }) => parentOids.length === 1) ? tipOf(shared) : undefined;
}

/** Merges an entrant into `onto`, which is the trunk after rows with the commits `landed` have landed on it. */
export function mergeEntrant(
  simulator: Simulator,
  entrant: Entrant,
  onto: Tip,
  landed: Commit[] | Set<Commit> = [],
): Promise<Outcome> {
  return simulator.merge(onto, entrant.tip, mergeBaseOf(entrant, simulator.method === 'squash' ? [] : landed));
}

/** For each stacked entrant, the nearest one whose commits it builds on. */
export function findStacks(entrants: Entrant[]): Map<Entrant, Entrant> {
  const owners = new Map<Commit, Entrant[]>();
  for (const entrant of entrants) {
    for (const commit of entrant.own) owners.set(commit, [...(owners.get(commit) ?? []), entrant]);
  }
  const stacks = new Map<Entrant, Entrant>();
  const leadsTo = (from: Entrant | undefined, to: Entrant): boolean =>
    from !== undefined && (from === to || leadsTo(stacks.get(from), to));

  for (const entrant of entrants) {
    for (const commit of [...entrant.own].reverse()) {
      // The other's head is below this one's, or this one began on a commit that the other made and has since built on.
      const isBase = (other: Entrant): boolean =>
        (commit === other.own.at(-1) && commit !== entrant.own.at(-1)) ||
        (commit === entrant.beginning && other.beginning !== undefined && other.beginning.rank < commit.rank);
      const base = owners.get(commit)!.find((other) => isBase(other) && !leadsTo(other, entrant));
      if (!base) continue;
      stacks.set(entrant, base);
      break;
    }
  }
  return stacks;
}
