import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { AgentwtError, messageOf } from '../../shared/errors';
import type { FolderScan } from '../../shared/fleet';
import { count } from '../../shared/text';
import { readInventory } from '../inventory/inventory';
import { readSettings } from '../settings/store';
import { lstatIfPresent, realPath } from '../system/files';
import { named, watchedPaths } from './membership';

const DEEPEST = 5;
const MOST_FOLDERS = 50_000;

/** Breadth first, so that a limit cuts off the least likely places. Links are not followed. */
async function findCheckouts(root: string, skipped: string[], findings: string[], signal?: AbortSignal) {
  const checkouts: string[] = [];
  const queue = [{ folder: root, depth: 0 }];
  for (const [visited, { folder, depth }] of queue.entries()) {
    signal?.throwIfAborted();
    if (visited === MOST_FOLDERS) {
      findings.push(`The search stopped after ${count(MOST_FOLDERS, 'folder')}. Scan a folder further down.`);
      break;
    }
    const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
      findings.push(`Cannot search ${folder}: ${messageOf(error)}`);
      return [];
    });
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    const bare = ['HEAD', 'objects', 'refs'].every(has);
    if (bare || has('.git')) checkouts.push(folder);
    // The folder that the user named may be a workspace, with repositories inside its own.
    if (bare || (has('.git') && depth > 0) || depth === DEEPEST) continue;
    for (const entry of entries) {
      if (!entry.isDirectory() || entry.name.startsWith('.') || skipped.includes(entry.name)) continue;
      queue.push({ folder: join(folder, entry.name), depth: depth + 1 });
    }
  }
  return checkouts;
}

/** Each repository once, however many of its worktrees lie below the folder. */
export async function scanFolder(folder: string, signal?: AbortSignal): Promise<FolderScan> {
  const root = realPath(folder);
  if (!lstatIfPresent(root)?.isDirectory()) {
    throw new AgentwtError('not_found', `${folder} is not a folder.`, 'Check the path.');
  }
  const settings = await readSettings();
  const watched = watchedPaths(settings);
  const scan: FolderScan = { repositories: [], findings: [] };
  const seen = new Set<string>();
  for (const checkout of await findCheckouts(root, settings.rebuildable, scan.findings, signal)) {
    if (seen.has(checkout)) continue;
    try {
      const { repo, worktrees } = await readInventory(checkout, signal);
      const path = realPath(repo.path);
      if (seen.has(path)) continue;
      for (const known of [repo, ...worktrees]) seen.add(realPath(known.path));
      scan.repositories.push({ ...named(path), worktrees: worktrees.length, watched: watched.includes(path) });
    } catch (error) {
      signal?.throwIfAborted();
      scan.findings.push(messageOf(error));
    }
  }
  scan.repositories.sort((a, b) => a.path.localeCompare(b.path));
  return scan;
}
