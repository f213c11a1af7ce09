import type { Containment } from '../../shared/status';
import { type Commit, reaches } from '../history/graph';
import type { Line } from '../history/line';
import { startOf } from './candidates';
import type { Change, Search } from './search';

export interface Proof {
  commit: Commit;
  /** The later commit that undid it, unless it has landed again since. */
  revertedBy?: Commit;
}

/** Follows a change from its landing through each revert and each new landing. */
async function findStandingRevert(
  search: Search,
  change: Change,
  line: Line,
  landing: Commit,
): Promise<Commit | undefined> {
  const base = change.bases[0];
  if (!base || base.tree === change.tip.tree) return undefined;
  const undo: Change = { bases: [change.tip], tip: base, replayed: true };
  const redo: Change = { bases: [base], tip: change.tip, replayed: true };
  for (let landed = landing; ;) {
    const revert = await search.find(undo, { line, after: [landed], atOnce: true });
    const again = revert && (await search.find(redo, { line, after: [revert] }));
    // Each search starts at the commit found before, so an equal answer means no progress.
    if (!again || again === revert) return revert;
    landed = again;
  }
}

async function withFate(search: Search, change: Change, line: Line, commit: Commit): Promise<Proof> {
  return { commit, revertedBy: await findStandingRevert(search, change, line, commit) };
}

/** `ownWork` is what the head's reflog shows that it made, which history cannot tell after a fast-forward. */
export async function proveHead(
  search: Search,
  head: Commit,
  line: Line,
  ownWork?: Change,
): Promise<Proof | undefined> {
  if (line.contains(head)) {
    const arrival = line.arrivalOf(head);
    const merged = (): Change => ({ bases: line.relate(head, line.entryOf(head) - 1).bases, tip: head });
    const work = arrival === head ? ownWork : merged();
    return work ? withFate(search, work, line, arrival) : { commit: arrival };
  }
  const change = { bases: line.relate(head).bases, tip: head };
  if (change.bases.length === 0) return undefined;
  const commit = await search.find(change, { line, after: change.bases });
  return commit && withFate(search, change, line, commit);
}

/** Whether a line has one commit's changes in effect: together with those before it, or picked alone. */
export async function howApplied(
  search: Search,
  commit: Commit,
  line: Line,
): Promise<'together' | 'alone' | undefined> {
  const parent = search.graph.firstParent(commit);
  const { bases } = line.relate(commit);
  if (!parent || parent.tree === commit.tree || bases.length === 0) return undefined;
  if (line.contains(commit)) return 'together';

  const changesNothing = bases.some(({ tree }) => tree === commit.tree);
  const together = changesNothing ? undefined : await proveHead(search, commit, line);
  if (together) return together.revertedBy ? undefined : 'together';
  if (bases.includes(parent)) return undefined;

  const alone: Change = { bases: [parent], tip: commit, replayed: true };
  const range = { line, after: bases };
  const pick = await search.find(alone, range);
  // A commit that only takes back an earlier one is a no-op on the line without ever having landed.
  if (!pick || (await search.holds(startOf(range), alone))) return undefined;
  return (await findStandingRevert(search, alone, line, pick)) ? undefined : 'alone';
}

/** How a head came to be contained at `proof`. */
export async function reasonFor(
  search: Search,
  head: Commit,
  line: Line,
  proof: Commit,
): Promise<Containment['reason']> {
  if (line.contains(head)) return proof === head ? 'ancestor' : 'merged';
  const { own, bases } = line.relate(head);
  const [before] = proof.parentOids;
  if (bases.some(({ tree }) => tree === head.tree)) return 'no_changes';
  if (!before) return 'same_changes';

  const [changes, landed] = await Promise.all([
    search.pathsOf({ bases, tip: head }),
    search.bench.diff(before, proof.oid),
  ]);
  const starts = new Map(landed.map(({ path, from }) => [path, from]));
  if (changes.every(({ path, from }) => starts.get(path) === from)) return 'squashed';
  const previous = own.length > 1 ? search.graph.firstParent(head) : undefined;
  const previousProof = previous && !line.contains(previous) && (await proveHead(search, previous, line));
  if (previousProof && previousProof.commit !== proof && reaches(proof, previousProof.commit)) return 'rebased';
  return own.length === 1 || changes.every(({ path }) => starts.has(path)) ? 'squashed' : 'same_changes';
}
