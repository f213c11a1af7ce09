import { basename } from 'node:path';
import type { Row } from '../../shared/status';
import { readStagedAgainst } from '../git/branch-moves';
import { type ReflogEntry, readReflogs } from '../git/reflogs';
import { LOCAL_PREFIX } from '../git/refs';
import type { Changes, ChangesByWorktree } from '../inventory/changes';
import type { Inventory, Repository } from '../inventory/inventory';
import type { Worktree } from '../inventory/worktrees';

type MovedUnder = NonNullable<Row['moved_under']>;

/** Reflog messages of the commands that a user runs in a checkout, knowing what they do to its index. */
const BY_HAND = /^(commit|reset|merge|pull|rebase|checkout|cherry-pick|revert|am|clone|initial pull)\b/;
const MOST_TRIED = 8;

/** Where the files may still be: where the checkout itself last put them, or at a later stop of its branch. */
function earlierStops(head: string, own: ReflogEntry[], branch: ReflogEntry[]): string[] {
  const last = (own.findLast(({ message }) => BY_HAND.test(message)) ?? own[0])?.oid;
  if (last === head) return [];
  const since = branch.slice(branch.findLastIndex(({ oid }) => oid === last) + 1).slice(-MOST_TRIED);
  return [...new Set([...(last ? [last] : []), ...since.map(({ oid }) => oid)])].filter((oid) => oid !== head);
}

/** The commit that a checkout's files are at, if its branch was moved from outside. Only staged changes start git. */
export async function findMovedUnder(
  repo: Repository,
  { path, branch, head, primary, adminDir }: Worktree,
  changes: Changes,
): Promise<MovedUnder | undefined> {
  const staged = changes.paths.filter((entry) => entry.staged).length;
  if (staged === 0 || changes.inProgress || !branch || !head || !adminDir) return undefined;
  const [ownRef, branchRef] = [primary ? 'HEAD' : `worktrees/${basename(adminDir)}/HEAD`, LOCAL_PREFIX + branch];
  const reflogs = await readReflogs(repo, [ownRef, branchRef]);
  const stops = earlierStops(head, reflogs.get(ownRef) ?? [], reflogs.get(branchRef) ?? []);
  const place = { cwd: path, signal: repo.signal };
  const tried = await Promise.all(stops.map(async (from) => ({ from, own: await readStagedAgainst(place, from) })));
  const [nearest] = tried.sort((a, b) => a.own.length - b.own.length);
  if (!nearest || nearest.own.length >= staged) return undefined;
  const onDisk = changes.paths.filter(({ unstaged, conflicted }) => unstaged || conflicted);
  return { from: nearest.from, edited: new Set([...nearest.own, ...onDisk.map((entry) => entry.path)]).size };
}

/** By worktree path. Where it cannot be told, the staged changes show as they are. */
export async function findAllMovedUnder(
  { repo, worktrees }: Inventory,
  changes: ChangesByWorktree,
): Promise<Map<string, MovedUnder>> {
  const found = new Map<string, MovedUnder>();
  const inspect = async (worktree: Worktree): Promise<void> => {
    const own = changes.get(worktree.path);
    const moved = own && !(own instanceof Error) && (await findMovedUnder(repo, worktree, own));
    if (moved) found.set(worktree.path, moved);
  };
  await Promise.allSettled(worktrees.map(inspect));
  return found;
}

/** What looks like a revert in such a checkout is nobody's work, and must not be put in the order. */
export function withoutMovedUnder(changes: ChangesByWorktree, moved: Map<string, unknown>): ChangesByWorktree {
  const none: Changes = { paths: [], nestedCheckouts: [] };
  return new Map([...changes].map(([path, own]) => [path, moved.has(path) ? none : own]));
}
