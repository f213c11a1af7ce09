import { basename, dirname, join, relative } from 'node:path';
import type { Refusal } from '../../shared/operations';
import { shellCommand } from '../../shared/text';
import { LOCAL_PREFIX } from '../git/refs';
import { usersOfBranch } from '../inventory/branch-use';
import type { Inventory } from '../inventory/inventory';
import { remembered } from '../system/remembered';
import { isInside, lstatIfPresent, realPath } from '../system/files';
import { volumeOf } from '../system/mounts';
import { branchNameFault, containerOf, expectedPathOf } from '../topology/layout';
import { type Manifest, type Member, type Moved, movesOf, outermostOf } from './manifest';

/** Where a restore puts each member and each loose path of an entry, in the manifest's order. */
export interface Destination {
  members: { path?: string; adminDir?: string; branch?: string }[];
  loose: string[];
}

/** What the user chose instead of the old path and branch. */
export interface Wish {
  path?: string;
  branch?: string;
}

function firstFree(name: string, isTaken: (candidate: string) => unknown): string {
  for (let n = 1; ; n++) {
    const candidate = `${name}-restored${n > 1 ? `-${n}` : ''}`;
    if (!isTaken(candidate)) return candidate;
  }
}

function branchObstacle({ refs, branches, worktrees }: Inventory, name: string, member: Member): string | undefined {
  const [user] = member.worktree ? usersOfBranch(worktrees, name) : [];
  if (user) return `The branch ${name} is checked out in ${user}.`;
  const existing = refs.get(LOCAL_PREFIX + name);
  if (existing) return existing.head === member.head ? undefined : `The branch ${name} now holds other commits.`;
  const clash = branches.find((other) => other.name.startsWith(`${name}/`) || name.startsWith(`${other.name}/`));
  return clash && `The branch ${clash.name} leaves no room for one named ${name}.`;
}

/** `a/b` cannot exist beside `a`, whatever follows it. */
function otherBranchName(inventory: Inventory, name: string, obstacleTo: (name: string) => unknown): string {
  const isBelowBranch = inventory.branches.some((other) => name.startsWith(`${other.name}/`));
  const isTaken = (candidate: string): unknown => inventory.refs.has(LOCAL_PREFIX + candidate) || obstacleTo(candidate);
  return firstFree(isBelowBranch ? name.replaceAll('/', '-') : name, isTaken);
}

/** The path itself, or the file or new worktree above it, that keeps `path` from being used. */
function blockerOf(path: string, inventories: Inventory[]): string | undefined {
  const real = realPath(path);
  for (const inventory of inventories) {
    const container = realPath(containerOf(inventory));
    const around = inventory.worktrees.find(
      (other) =>
        other.path === real ||
        (isInside(other.path, container) && other.path !== container && isInside(real, other.path)),
    );
    if (around) return around.path;
  }
  if (lstatIfPresent(path)) return path;
  let parent = dirname(real);
  while (!lstatIfPresent(parent)) parent = dirname(parent);
  return lstatIfPresent(parent)?.isDirectory() ? undefined : parent;
}

/**
 * Decides where an entry goes back to. Whatever is taken gets another name, and a refusal that `elsewhere` passes.
 * `claimed` holds the paths that other entries of the same plan were given, and gains this one's.
 */
export function chooseDestination(
  manifest: Manifest,
  inventories: Inventory[],
  wish: Wish,
  claimed: Set<string>,
): { destination: Destination; refusals: Refusal[] } {
  const refusals: Refusal[] = [];
  const offer = (code: string, message: string, other: string, option: string): string => {
    const command = shellCommand('agentwt', 'archive', 'restore', manifest.id, '--elsewhere');
    const remedy = `It can come back as ${other} instead: run \`${command}\`, or choose with ${option}.`;
    refusals.push({ code, message: `${message} ${other} is free.`, remedy, passed_by: 'elsewhere' });
    return other;
  };
  const isClaimed = (path: string): boolean => claimed.has(path);
  const claim = (path: string): string => (claimed.add(path), path);
  const freePath = (wanted: string, holdsRegistered: boolean): string => {
    const blocker = isClaimed(wanted) ? wanted : (blockerOf(wanted, inventories) ?? (holdsRegistered && wanted));
    if (!blocker) return claim(wanted);
    const stem = join(
      dirname(blocker),
      join(basename(blocker), relative(blocker, realPath(wanted))).replaceAll('/', '-'),
    );
    const other = firstFree(
      blocker === wanted ? wanted : stem,
      (candidate) => isClaimed(candidate) || blockerOf(candidate, inventories),
    );
    return offer('path_taken', `${blocker} is taken.`, claim(other), '--path');
  };

  const outermost = outermostOf(manifest);
  const places = new Map<Moved, string>();
  /** Whatever lay inside another folder of the entry comes back inside that one. */
  const placeOf = (from: string, usual = from): string => {
    const outer = outermost.find((folder) => isInside(from, folder.from))!;
    const wanted = wish.path ?? (from === outer.from ? usual : outer.from);
    const isRegistered = ({ folder }: Member, i: number): boolean =>
      !!folder &&
      isInside(folder.from, outer.from) &&
      inventories[i]!.worktrees.some(({ path }) => path === join(wanted, relative(outer.from, folder.from)));
    const place = remembered(places, outer, () => freePath(wanted, manifest.members.some(isRegistered)));
    return join(place, relative(outer.from, from));
  };

  const loose = manifest.loose.map(({ from }) => placeOf(from));
  const members = manifest.members.map((member, i) => {
    const inventory = inventories[i]!;
    let branch = member.branch && (wish.branch ?? member.branch.name);
    const fault = wish.branch && branchNameFault(wish.branch);
    if (fault)
      refusals.push({
        code: 'invalid_branch',
        message: `No branch can be named so: ${fault}.`,
        remedy: 'Choose another name.',
      });
    const refPath = (name: string): string => join(member.git_dir, LOCAL_PREFIX, name);
    const obstacleTo = (name: string): string | undefined =>
      isClaimed(refPath(name))
        ? `Another entry brings back the branch ${name}.`
        : branchObstacle(inventory, name, member);
    const obstacle = branch && obstacleTo(branch);
    if (branch && obstacle)
      branch = offer('branch_taken', obstacle, otherBranchName(inventory, branch, obstacleTo), '--branch');
    if (branch) claim(refPath(branch));
    if (!member.worktree || !member.admin) return { branch };

    const home = (name?: string): string | undefined => expectedPathOf(containerOf(inventory), name);
    const usual = (member.worktree === home(member.branch?.name) && home(branch)) || member.worktree;
    const path = member.folder ? placeOf(member.worktree, usual) : member.worktree;
    if (!member.folder && inventory.worktrees.some((other) => other.path === path)) {
      refusals.push({
        code: 'path_taken',
        message: `${path} is registered again.`,
        remedy: 'Remove that worktree first.',
      });
    }
    const isUsed = (adminDir: string): unknown => isClaimed(adminDir) || lstatIfPresent(adminDir);
    const adminDir = isUsed(member.admin.from) ? firstFree(member.admin.from, isUsed) : member.admin.from;
    return { branch, path: realPath(path), adminDir: claim(adminDir) };
  });

  const destination = { members, loose };
  for (const { from, to } of returnsOf(manifest, destination)) {
    if (!lstatIfPresent(from) || volumeOf(dirname(from)) === volumeOf(dirname(to))) continue;
    const remedy = 'Restore it on its old device, then move it with `agentwt migrate`.';
    refusals.push({ code: 'other_device', message: `${to} is not on the device that holds its files.`, remedy });
  }
  return { destination, refusals };
}

/** The renames that bring an entry back, in their order. */
export function returnsOf(manifest: Manifest, { members, loose }: Destination): { from: string; to: string }[] {
  const targets = [
    ...manifest.members.flatMap(({ admin, folder }, i) =>
      [admin ? members[i]!.adminDir! : [], folder ? members[i]!.path! : []].flat(),
    ),
    ...loose,
  ];
  return movesOf(manifest)
    .map(({ to }, i) => ({ from: to, to: targets[i]! }))
    .reverse();
}
