import { basename, dirname } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import type { NamedRepository } from '../../shared/fleet';
import type { Settings } from '../../shared/settings';
import { readInventory } from '../inventory/inventory';
import { changeSettings, readSettings } from '../settings/store';
import { lstatIfPresent, realPath } from '../system/files';

export function named(path: string): NamedRepository {
  return { path, name: basename(path) };
}

/** One unreadable entry must not hide the others: its own reading will name the cause. */
function resolved(path: string): string {
  try {
    return realPath(path);
  } catch {
    return path;
  }
}

export function watchedPaths(settings: Settings): string[] {
  return [...new Set(settings.repositories.map(({ path }) => resolved(path)))];
}

/** The path by which the fleet knows the repository around a folder or a file. */
export async function repositoryPathOf(path: string): Promise<string> {
  const { repo } = await readInventory(lstatIfPresent(path)?.isFile() ? dirname(path) : path);
  return realPath(repo.path);
}

export async function addRepository(folder: string): Promise<NamedRepository> {
  const path = await repositoryPathOf(folder);
  await changeSettings((settings) =>
    watchedPaths(settings).includes(path) ? {} : { repositories: [...settings.repositories, { path }] },
  );
  return named(path);
}

/** Which of `paths` the folder belongs to. A repository that is gone from the disk still answers to its own path. */
export async function findAmong(paths: string[], folder: string): Promise<string | undefined> {
  const real = resolved(folder);
  if (paths.includes(real)) return real;
  const path = await repositoryPathOf(folder).catch(() => undefined);
  return paths.find((candidate) => candidate === path);
}

export function notWatched(folder: string): AgentwtError {
  return new AgentwtError(
    'not_found',
    `${folder} is not in a watched repository.`,
    'Check the path. `agentwt repo add PATH` watches a repository.',
  );
}

export async function forgetRepository(folder: string): Promise<NamedRepository> {
  const path = await findAmong(watchedPaths(await readSettings()), folder);
  if (!path) throw notWatched(folder);
  await changeSettings(({ repositories }) => ({
    repositories: repositories.filter((repository) => resolved(repository.path) !== path),
  }));
  return named(path);
}
