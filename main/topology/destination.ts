import { dirname } from 'node:path';
import { messageOf } from '../../shared/errors';
import type { Diagnostic } from '../../shared/topology';
import { labelOf, type Worktree } from '../inventory/worktrees';
import { isInside, lstatIfPresent } from '../system/files';
import { diagnose } from './diagnostics';
import { resolvedPath } from './layout';

/** Where things are, by real path. */
export interface Site {
  container: string;
  realContainer: string;
  occupants: Map<string, Worktree>;
}

/** The innermost worktree at or around a real path. */
export function occupantAround({ occupants }: Pick<Site, 'occupants'>, path: string): Worktree | undefined {
  for (let folder = path; ; folder = dirname(folder)) {
    if (occupants.has(folder) || folder === dirname(folder)) return occupants.get(folder);
  }
}

function obstacleAt(site: Site, expected: string, mover: string | undefined): string | undefined {
  const real = resolvedPath(expected);
  const occupant = occupantAround(site, real);
  if (occupant && occupant.path !== mover && isInside(resolvedPath(occupant.path), site.realContainer)) {
    if (site.occupants.has(real)) return `is registered to the worktree of ${labelOf(occupant)}`;
    if (occupant.exists) return `lies inside the worktree ${occupant.path}`;
  }
  // A worktree that has to move below itself goes by a staging path, so what it holds is not in the way.
  if (occupant && occupant.path === mover && !site.occupants.has(real)) return undefined;
  try {
    const stats = lstatIfPresent(expected);
    if (stats) return `is taken by a ${stats.isSymbolicLink() ? 'link' : stats.isDirectory() ? 'folder' : 'file'}`;
    for (let parent = dirname(real); isInside(parent, site.realContainer); parent = dirname(parent)) {
      if (lstatIfPresent(parent)?.isDirectory() === false) return `lies below the file ${parent}`;
    }
    return undefined;
  } catch (error) {
    return `cannot be read: ${messageOf(error)}`;
  }
}

/** What keeps a branch's worktree from being put at `expected`. `path` is where it is now, if it exists. */
export function diagnoseDestination(
  site: Site,
  subject: { branch: string; expected: string; path?: string },
  remedy: string,
): Diagnostic[] {
  const { expected, path } = subject;
  const parent = resolvedPath(dirname(expected));
  if (!isInside(parent, site.realContainer)) {
    const message = `A link leads ${expected} out of ${site.container}, to ${parent}. Remove the link first.`;
    return [diagnose('path_escape', subject, message, remedy)];
  }
  const obstacle = obstacleAt(site, expected, path);
  if (!obstacle) return [];
  return [diagnose('destination_conflict', subject, `${expected} ${obstacle}. That has to make way first.`, remedy)];
}
