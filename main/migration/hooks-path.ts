import { existsSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { messageOf } from '../../shared/errors';
import type { HooksPath } from '../../shared/migration';
import { readFileValues, readLocalFlag, readRepositoryPath, setConfigValue } from '../git/config-values';
import { isInside, realPath } from '../system/files';

const KEY = 'core.hooksPath';
const PER_WORKTREE = 'extensions.worktreeConfig';

/** An inventory's `repo` fits. */
export interface Primary {
  path: string;
  commonDir: string;
}

async function setForWorktree(repo: Primary, worktree: string, path: string): Promise<HooksPath> {
  const checkout = { cwd: worktree };
  const enabled: string[] = [];
  if (!(await readLocalFlag(checkout, PER_WORKTREE))) {
    const pinned = (await readFileValues(join(repo.commonDir, 'config'), 'core.worktree')).length > 0;
    if (pinned || (await readLocalFlag(checkout, 'core.bare'))) {
      const shared = pinned ? 'core.worktree' : 'core.bare';
      return { outcome: 'failed', message: `Turning on ${PER_WORKTREE} would apply ${shared} to every worktree.` };
    }
    await setConfigValue(checkout, 'local', PER_WORKTREE, 'true');
    enabled.push(`${PER_WORKTREE}=true`);
  }
  await setConfigValue(checkout, 'worktree', KEY, path);
  return { outcome: 'set', path, enabled };
}

async function bind(repo: Primary, worktree: string, movedFrom: string | undefined): Promise<HooksPath> {
  const setting = await readRepositoryPath({ cwd: worktree }, KEY);
  if (!setting?.value) return { outcome: 'not_configured' };
  const { scope, value } = setting;
  const runs = resolve(worktree, value);
  const real = realPath(runs);
  if (!isAbsolute(value)) {
    if (isInside(runs, worktree)) return { outcome: 'own', path: runs };
    const meant = resolve(movedFrom ?? repo.path, value);
    if (meant === runs || !existsSync(meant)) return { outcome: 'shared', path: runs };
    return setForWorktree(repo, worktree, meant);
  }
  if (isInside(real, realPath(worktree)) && existsSync(real)) return { outcome: 'own', path: runs };

  const named = movedFrom && [runs, real].find((path) => isInside(path, movedFrom));
  if (named) {
    const path = join(worktree, relative(movedFrom, named));
    await setConfigValue({ cwd: worktree }, scope, KEY, path);
    return { outcome: 'set', path, enabled: [] };
  }
  if (!isInside(real, repo.path) || isInside(real, repo.commonDir)) return { outcome: 'shared', path: runs };
  const own = join(worktree, relative(repo.path, real));
  return existsSync(own) ? setForWorktree(repo, worktree, own) : { outcome: 'untracked', missing: own, runs };
}

/** Makes a new or moved worktree run the hooks of its own tree. It never throws, and is safe to repeat. */
export function bindHooksPath(repo: Primary, worktree: string, movedFrom?: string): Promise<HooksPath> {
  return bind(repo, worktree, movedFrom).catch((error: unknown) => ({ outcome: 'failed', message: messageOf(error) }));
}

/** A sentence for the user, where there is something to tell. */
export function describeHooks(hooks: HooksPath): string | undefined {
  if (hooks.outcome === 'failed') return `Its hooks path could not be set: ${hooks.message}`;
  if (hooks.outcome === 'untracked') return `It has no ${hooks.missing}, so it runs the hooks in ${hooks.runs}.`;
  if (hooks.outcome !== 'set') return undefined;
  return `It runs the hooks in ${hooks.path}${hooks.enabled.map((setting) => `, for which ${setting} was set`).join('')}.`;
}
