import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import type { PlanSection, Refusal } from '../../shared/operations';
import type { Settings } from '../../shared/settings';
import { type HolderReading, readHolders } from '../holders/read-holders';
import { type Inventory, readInventory } from '../inventory/inventory';
import { isReadable, labelOf, type Worktree } from '../inventory/worktrees';
import { listSection } from '../operations/plan-section';
import { readSettings, settingsFor } from '../settings/store';
import { isInside } from '../system/files';
import { resolvedPath } from '../topology/layout';
import { type Placements, placeWorktrees } from '../topology/placement';
import { type Contents, readContents } from './contents';
import { crossesDevices, type Traveller } from './convoy';
import { findPointers } from './find-pointers';
import { folderRefusals, inUseRefusals, worktreesInside } from './guards';

/** The repository as a migration, or its undo, finds it. */
export interface Scene {
  inventory: Inventory;
  placements: Placements;
  settings: Settings;
  holders: HolderReading;
}

/** One worktree's way, looked at without regard to the others that move. */
export interface Trip extends Traveller {
  worktree: Worktree;
  contents: Contents;
  /** The worktrees inside it. */
  inner: Worktree[];
  copied: boolean;
  /** Only on a way back: the worktrees at home inside `to`, which it had held before. */
  lodgers?: Worktree[];
  refusals: Refusal[];
}

export async function readScene(folder: string, signal?: AbortSignal): Promise<Scene> {
  const [inventory, all] = await Promise.all([readInventory(folder, signal), readSettings()]);
  const settings = settingsFor(all, inventory.repo.path);
  return {
    inventory,
    settings,
    placements: placeWorktrees(inventory),
    holders: await readHolders(inventory, settings),
  };
}

export async function planTrip(scene: Scene, worktree: Worktree & { adminDir: string }, to: string): Promise<Trip> {
  const { inventory, holders } = scene;
  const from = resolvedPath(worktree.path);
  const contents = await readContents(from, inventory.repo.signal);
  const copied = !isInside(to, from) && crossesDevices({ from, to });
  const refusals = [
    ...inUseRefusals(inventory, worktree, holders),
    ...folderRefusals(inventory, worktree, contents, copied),
  ];
  const inner = worktreesInside(inventory, from);
  return {
    label: labelOf(worktree),
    adminDir: worktree.adminDir,
    from,
    to,
    worktree,
    contents,
    inner,
    copied,
    refusals,
  };
}

/** The worktrees inside one that moves which are at home already. Each steps aside and comes back. */
export function residentsOf({ placements }: Scene, { inner, lodgers = [] }: Trip): (Worktree & { adminDir: string })[] {
  return [...inner, ...lodgers]
    .filter(isReadable)
    .filter(({ path }) => placements.worktrees.get(path)?.standing === 'canonical');
}

/** The worktrees that move only because they lie inside this one. */
export function passengersOf(scene: Scene, trip: Trip, moving: Trip[]): Worktree[] {
  const { inner } = trip;
  const residents: Worktree[] = residentsOf(scene, trip);
  const leaving = inner.filter((one) => residents.includes(one) || moving.some(({ worktree }) => worktree === one));
  return inner.filter(({ path }) => !leaving.some((other) => isInside(path, other.path)));
}

function linkSections({ from, to, contents }: Trip, isOwn: (path: string) => boolean): PlanSection[] {
  const [leaving, absolute] = [[] as string[], [] as string[]];
  for (const { path, target } of contents.links) {
    const [now, then] = [resolve(from, dirname(path), target), resolve(to, dirname(path), target)];
    if (isAbsolute(target)) {
      if (isInside(now, from) && isOwn(path)) absolute.push(`${path} → ${target}`);
    } else if (!(isInside(now, from) && isInside(then, to)) && isOwn(path)) {
      leaving.push(`${path} → ${target}${now === then ? '' : `, which will lead to ${then}`}`);
    }
  }
  return [
    ...listSection('Relative links that leave it, and move unchanged', leaving.sort(), true),
    ...listSection('Links that name its old path, and move unchanged', absolute.sort(), true),
  ];
}

export function innerSections(scene: Scene, trip: Trip, moving: Trip[]): PlanSection[] {
  const passengers = passengersOf(scene, trip, moving);
  return [
    ...listSection(
      'Worktrees inside it, which move along',
      passengers.map((one) => `${labelOf(one)} at ${one.path}`),
      true,
    ),
    ...listSection('Worktrees inside it, which stay where they are', residentsOf(scene, trip).map(labelOf)),
  ];
}

/** What the user should know about a trip, given the others that move with it. */
export async function sectionsOf(
  scene: Scene,
  trip: Trip,
  moving: Trip[],
  conversations: string[],
): Promise<PlanSection[]> {
  const { from, contents, inner } = trip;
  const passengers = passengersOf(scene, trip, moving);
  const leaving = inner.filter((one) => !passengers.includes(one));
  const isOwn = (path: string): boolean => !leaving.some((other) => isInside(join(from, path), other.path));
  const others = [...contents.checkouts, ...contents.repositories].filter(
    (name) => name && isOwn(name) && !inner.some(({ path }) => path === join(from, name)),
  );
  const pointers = await findPointers(from, [trip], { ...contents, checkouts: [''], repositories: [] });
  const settings = pointers.filter(({ kind }) => kind === 'core.worktree');
  return [
    ...innerSections(scene, trip, moving),
    ...listSection('Submodules and repositories inside it, which stay connected', others.sort()),
    ...listSection(
      'Settings that follow it',
      settings.map(({ kind, after }) => `${kind} in ${basename(after.file)}`),
    ),
    ...listSection('Folders that could not be looked into, and move unchecked', contents.unreadable, true),
    ...linkSections(trip, isOwn),
    ...listSection('Past conversations are resumed differently', conversations, true),
  ];
}
