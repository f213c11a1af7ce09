import { randomBytes } from 'node:crypto';
import { join, relative } from 'node:path';
import { AgentwtError, messageOf } from '../../shared/errors';
import type { BranchSetting } from '../git/branch-state';
import { dataPath } from '../system/data-folder';
import { isInside, listFolder, readTextIfPresent, writeJsonAtomically } from '../system/files';

export const ARCHIVE_VERSION = 1;

/** Something that was renamed into the archive. */
export interface Moved {
  from: string;
  to: string;
}

interface ArchivedFolder extends Moved {
  /** The folders in it that git ignored as a whole, and that are still there. */
  ignored: string[];
}

/** One worktree, one branch, or both. */
export interface Member {
  label: string;
  repo: string;
  git_dir: string;
  /** Its own folder in the entry: `objects/`, `branch.reflog` and `changes.diff`. */
  part: string;
  head?: string;
  branch?: { name: string; delete: boolean; settings: BranchSetting[] };
  /** The registered path. `folder` is absent if nothing was there. */
  worktree?: string;
  folder?: ArchivedFolder;
  admin?: Moved;
  /** Empty folders that it leaves below this one are removed. */
  container?: string;
  /** The objects that a restore brings back, with all that they reach. */
  tips: string[];
  /** The shared repository that holds the history on which `objects/` builds. */
  history?: string;
  /** Where a shallow clone's history ended. */
  shallow?: string[];
}

export interface Manifest {
  version: number;
  id: string;
  /** The archive folder that its paths start from. */
  home: string;
  created_at: string;
  operation: string;
  label: string;
  summary: string;
  /** The git dirs, and any other locks, that operations on it take. */
  locks: string[];
  members: Member[];
  /** Files and folders that are no worktree. They are moved after the members, and so may have held them. */
  loose: ArchivedFolder[];
  /** The rebuildable folders that were dropped, by the paths that they had. */
  slimmed: string[];
}

/** An entry exists once its manifest is named `entry`. Before that, and while it is deleted, the name is `draft`. */
type ManifestName = 'entry' | 'draft';

export function newEntryId(): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return `${time}-${randomBytes(3).toString('hex')}`;
}

export function entryFolder(id: string, ...parts: string[]): string {
  return dataPath('archive', id, ...parts);
}

export function manifestPath(id: string, name: ManifestName): string {
  return join(entryFolder(id), `${name}.json`);
}

export function entryIds(): string[] {
  return listFolder(dataPath('archive')).filter((name) => /^\d{8}-\d{6}-\w+$/.test(name));
}

/** In a data folder that was moved or copied, an entry is about the files that came with it. */
function rehomed(manifest: Manifest): Manifest {
  const home = dataPath('archive');
  if (manifest.home === home) return manifest;
  const follow = (path: string): string =>
    isInside(path, manifest.home) ? join(home, relative(manifest.home, path)) : path;
  for (const move of movesOf(manifest)) move.to = follow(move.to);
  for (const member of manifest.members) {
    member.part = follow(member.part);
    member.history &&= follow(member.history);
  }
  return { ...manifest, home };
}

export function readManifest(id: string, name: ManifestName = 'entry'): Manifest | undefined {
  const path = manifestPath(id, name);
  let manifest: Manifest;
  try {
    const text = readTextIfPresent(path);
    if (text === undefined) return undefined;
    manifest = JSON.parse(text);
    const isWhole = manifest.id === id && [manifest.members, manifest.loose, manifest.locks].every(Array.isArray);
    if (!(manifest.version > ARCHIVE_VERSION) && !isWhole) throw new Error('it is not the manifest of this entry');
  } catch (error) {
    const remedy = `Correct it, or recover by hand from ${entryFolder(id)}`;
    throw new AgentwtError('archive_damaged', `Cannot read ${path}: ${messageOf(error)}.`, remedy);
  }
  if (manifest.version <= ARCHIVE_VERSION) return rehomed(manifest);
  throw new AgentwtError('archive_too_new', `A newer Agentwt wrote the archive entry ${id}.`, 'Update Agentwt.');
}

export function writeManifest(manifest: Manifest, name: ManifestName): Promise<void> {
  return writeJsonAtomically(manifestPath(manifest.id, name), manifest);
}

export function foldersOf({ members, loose }: Manifest): ArchivedFolder[] {
  return [...members.flatMap(({ folder }) => folder ?? []), ...loose];
}

/** The folders that lay inside no other one of the entry. */
export function outermostOf(manifest: Manifest): ArchivedFolder[] {
  const folders = foldersOf(manifest);
  return folders.filter((folder) => !folders.some((other) => other !== folder && isInside(folder.from, other.from)));
}

/** In the order of archiving. An admin dir goes before its folder, so that a prune never finds it without one. */
export function movesOf({ members, loose }: Manifest): Moved[] {
  return [...members.flatMap(({ admin, folder }) => [admin ?? [], folder ?? []].flat()), ...loose];
}
