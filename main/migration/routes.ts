import { randomBytes } from 'node:crypto';
import { dirname, join, sep } from 'node:path';
import { listFolder, lstatIfPresent } from '../system/files';

/** Real paths. A worktree that has to stay while the one around it leaves has `from` equal to `to`. */
export interface Route {
  from: string;
  to: string;
}

/** One move of one folder. A route that goes through staging has two. */
export interface Leg<R extends Route> extends Route {
  route: R;
  /** A folder on the device of `from` that no route touches. */
  siding: string;
}

/** For real paths, and much cheaper than `isInside`: every pair of routes is compared. */
export function within(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === sep);
}

const overlap = (a: string, b: string): boolean => within(a, b) || within(b, a);

export function temporaryPath(folder: string, stem: string): string {
  return join(folder, `${stem}-${randomBytes(4).toString('hex')}`);
}

/** Whether all that is at `path` belongs to worktrees that are about to leave. */
export function isVacated(path: string, leaving: Route[]): boolean {
  if (leaving.some(({ from }) => within(path, from))) return true;
  if (!leaving.some(({ from }) => within(from, path)) || !lstatIfPresent(path)?.isDirectory()) return false;
  return listFolder(path).every((name) => isVacated(join(path, name), leaving));
}

/** Drops each route whose way is blocked, and then those that counted on it to make room. */
export function keepPassable<R extends Route>(routes: R[], isBlocked: (route: R, leaving: R[]) => boolean): R[] {
  const passable = routes.filter((route) => !isBlocked(route, routes));
  return passable.length === routes.length ? routes : keepPassable(passable, isBlocked);
}

/**
 * The next moves that succeed or fail together: one, or for a swap as many as it takes until nothing is in staging.
 * An inner worktree leaves before the one around it, and arrives after it.
 */
export function nextConvoy<R extends Route>(routes: R[]): Leg<R>[] {
  const at = new Map(routes.map((route) => [route, route.from]));
  const staged = new Set<R>();
  const legs: Leg<R>[] = [];
  const isSurrounding = (route: R): boolean =>
    [...at].some(([other, path]) => other !== route && within(path, at.get(route)!));
  const isReady = (route: R): boolean =>
    !isSurrounding(route) &&
    ![...at].some(([other, path]) => overlap(path, route.to) || (other !== route && within(route.to, other.to)));
  const isInTheWay = (route: R): boolean =>
    [...at.keys()].some(
      (other) => overlap(route.from, other.to) || (other !== route && within(route.from, other.from)),
    );
  const sidingOf = (path: string): string => {
    const around = routes.flatMap(({ from, to }) => [from, to]).filter((folder) => within(path, folder));
    return dirname([path, ...around].sort((a, b) => a.length - b.length)[0]!);
  };

  do {
    const waiting = [...at.keys()];
    const ready = [...staged].find(isReady) ?? waiting.find(isReady);
    const route = ready ?? waiting.find((one) => !staged.has(one) && !isSurrounding(one) && isInTheWay(one));
    if (!route) throw new Error(`No order of moves brings a worktree to ${waiting[0]!.to}`);
    const from = at.get(route)!;
    const siding = sidingOf(from);
    const to = ready ? route.to : temporaryPath(siding, '.agentwt-moving');
    legs.push({ route, from, to, siding });
    if (ready) {
      at.delete(route);
      staged.delete(route);
    } else {
      at.set(route, to);
      staged.add(route);
    }
  } while (staged.size > 0);
  return legs;
}
