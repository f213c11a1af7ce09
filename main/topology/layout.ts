import { basename, dirname, join } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import { gitDirAt } from '../git/git-dirs';
import type { Inventory } from '../inventory/inventory';
import { realPath } from '../system/files';

export const CONTAINER_SUFFIX = '-wt';

const LONGEST_FOLDER_NAME = 255;

/** A path that we may not look into still has to be placed, so it stands for itself. */
export function resolvedPath(path: string): string {
  try {
    return realPath(path);
  } catch {
    return path;
  }
}

function isCheckoutOf(folder: string, commonDir: string): boolean {
  try {
    return folder !== commonDir && gitDirAt(folder) === commonDir;
  } catch {
    return false;
  }
}

/**
 * Git does not record where the checkout of a separate git dir is. A worktree that lies in it, or in its container,
 * leads to it, and its `.git` file is the proof. Otherwise it is unknown.
 */
export function primaryPathOf({ repo, worktrees }: Inventory): string | undefined {
  if (!worktrees[0]?.primary || !worktrees[0].fault) return repo.path;
  const folders = new Set(worktrees.slice(1).map(({ path }) => path));
  for (const folder of folders) {
    const candidate = folder.endsWith(CONTAINER_SUFFIX) ? folder.slice(0, -CONTAINER_SUFFIX.length) : folder;
    if (isCheckoutOf(candidate, repo.commonDir)) return candidate;
    folders.add(dirname(folder));
  }
  return undefined;
}

/** The folder below which every linked worktree belongs. While the primary is unknown, the git dir stands in for it. */
export function containerOf(inventory: Inventory): string {
  const { path, bare } = inventory.repo;
  return (bare && basename(path) === '.bare' ? dirname(path) : (primaryPathOf(inventory) ?? path)) + CONTAINER_SUFFIX;
}

export function primaryUnknown({ repo }: Inventory): AgentwtError {
  return new AgentwtError(
    'primary_unknown',
    `Git does not record where the primary checkout of ${repo.commonDir} is, so it is unknown where worktrees belong.`,
    'Run it in the primary checkout, or name that with -C DIR.',
  );
}

/** Making or moving a worktree reads the primary checkout too. */
export function requirePrimary(inventory: Inventory): void {
  const [first] = inventory.worktrees;
  if (first?.primary && first.fault) throw primaryUnknown(inventory);
}

/** Why no worktree path can be derived from this name. It holds git's own rules for a branch. */
export function branchNameFault(name: string): string | undefined {
  if (name.startsWith('-')) return 'it starts with a dash';
  if (name.includes('\uFFFD')) return 'it is not UTF-8';
  if (name === 'HEAD' || name === '@') return 'git reserves it';
  const forbidden = /[^!-~\u0080-\u{10FFFF}]|[~^:?*[\\]|\.\.|@\{/u.exec(name)?.[0];
  if (forbidden) return `it contains ${JSON.stringify(forbidden)}`;
  if (name.endsWith('.')) return 'it ends with a dot';
  for (const part of name.split('/')) {
    if (!part) return 'a part of it is empty';
    if (part.startsWith('.')) return 'a part of it starts with a dot';
    if (part.endsWith('.lock')) return 'a part of it ends with .lock';
    if (Buffer.byteLength(part) > LONGEST_FOLDER_NAME) return 'a part of it is too long for a folder name';
  }
  return undefined;
}

/** Where a branch's worktree belongs: one folder for each part of its name. */
export function expectedPathOf(container: string, branch: string | undefined): string | undefined {
  return branch && !branchNameFault(branch) ? join(container, branch) : undefined;
}

/** The container itself may be a link. A link below it leads somewhere else. */
export function isAtHome(realLocation: string, realContainer: string, branch: string): boolean {
  const home = join(realContainer, branch);
  const folded = (path: string): string => path.normalize().toLowerCase();
  return realLocation === home || (folded(realLocation) === folded(home) && resolvedPath(home) === realLocation);
}
