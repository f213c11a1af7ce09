import { messageOf } from '../../shared/errors';
import type { Settings } from '../../shared/settings';
import type { BytePath } from '../git/paths';
import type { ChangedPath } from '../git/status';
import type { Commit } from '../history/graph';
import type { Workbench } from '../history/workbench';
import type { Inventory } from '../inventory/inventory';
import { listTargets, type Target } from '../inventory/targets';
import type { Worktree } from '../inventory/worktrees';
import { type History, readHistoryOf } from '../verdicts/history';
import { judgeRows } from '../verdicts/judge-rows';
import { isLandingBranch } from '../verdicts/landing-branches';
import { readEditedFiles } from './edited-files';

/** What one worktree does to the files in question. */
export interface Side {
  target: Target;
  worktree: Worktree;
  head: Commit;
  /** Where its unlanded commits start: its head, when they have all landed. */
  fork: Commit;
  /** The tip of the landing branch that it is nearest to. */
  onto: Commit;
  /** The files that its unlanded commits change. */
  committed: BytePath[];
  edited: ChangedPath[];
}

interface Sides {
  history?: History;
  /** Only worktrees that change one of the files. */
  sides: Side[];
  /** By worktree path, why what it does is not fully known. */
  unknown: Map<string, string>;
}

export function touches({ committed, edited }: Side, path: BytePath): boolean {
  return committed.includes(path) || edited.some((entry) => entry.path === path);
}

/** The fork from the landing branch that lacks the fewest of its commits. None: it shares no history with any. */
function forkOf(head: Commit, { graph, landing }: History): { fork: Commit; tip: Commit } | undefined {
  const relations = landing
    .map((ref) => graph.get(ref.head))
    .map((tip) => ({ tip, ...graph.line(tip).relate(head) }))
    .filter(({ bases }) => bases.length > 0)
    .sort((a, b) => a.own.length - b.own.length || a.behind - b.behind);
  return relations[0] && { fork: relations[0].bases[0]!, tip: relations[0].tip };
}

/** Finds the worktrees that change `paths`. Only those are judged, which is the costly part. */
export async function findSides(
  inventory: Inventory,
  settings: Settings,
  bench: Workbench,
  paths: BytePath[],
): Promise<Sides> {
  const { trunk, repo, worktrees } = inventory;
  const targets = listTargets(inventory).filter(({ worktree }) => worktree);
  const held = new Set(targets.map(({ branch }) => branch));
  const branches = inventory.branches.filter(({ name }) => held.has(name) || isLandingBranch(name, trunk, settings));
  const [history, edits] = await Promise.all([
    readHistoryOf(targets, { ...inventory, branches }, settings),
    readEditedFiles(bench, worktrees, paths, settings.noise),
  ]);

  const unknown = new Map<string, string>();
  const readSide = async (target: Target): Promise<Side | undefined> => {
    const read = edits.get(target.id)!;
    if (read instanceof Error) unknown.set(target.id, read.message);
    if (!history) throw new Error('the trunk is unknown, or has no commit');
    // A branch before its first commit has no history in common with the trunk.
    if (!target.head && target.branch) return undefined;
    const head = history.graph.get(target.head ?? 'of its HEAD');
    const { fork, tip } = forkOf(head, history) ?? {};
    if (!fork && repo.shallow) throw new Error('the clone is too shallow to connect it to the trunk');
    if (!fork || !tip) return undefined;
    const changed =
      fork === head ? [] : (await bench.diff(fork.oid, head.oid)).filter(({ path }) => paths.includes(path));
    const landed = changed.length > 0 ? await bench.diff(fork.oid, tip.oid) : [];
    const committed = changed.filter(({ path, to }) => !landed.some((same) => same.path === path && same.to === to));
    const edited = read instanceof Error ? [] : read;
    if (committed.length + edited.length === 0) return undefined;
    return {
      target,
      worktree: target.worktree!,
      head,
      fork,
      onto: tip,
      committed: committed.map(({ path }) => path),
      edited,
    };
  };
  const read = await Promise.all(
    targets.map((target) => readSide(target).catch((error: unknown) => void unknown.set(target.id, messageOf(error)))),
  );
  repo.signal?.throwIfAborted();

  const sides = read.filter((side) => side !== undefined);
  const withCommits = sides.filter(({ fork, head }) => fork !== head).map(({ target }) => target);
  const { rows } = await judgeRows(withCommits, history, { trunk, settings, bench });
  const unlanded = sides.map((side) =>
    rows.get(side.target.id)?.verdicts?.state === 'integrated' ? { ...side, fork: side.head, committed: [] } : side,
  );
  return { history, sides: unlanded.filter((side) => paths.some((path) => touches(side, path))), unknown };
}
