import { randomBytes } from 'node:crypto';
import { join, relative } from 'node:path';
import * as z from 'zod';
import { AgentwtError, messageOf } from '../../shared/errors';
import { dataPath } from '../system/data-folder';
import { isInside, listFolder, readTextIfPresent, writeJsonAtomically } from '../system/files';

export const ARCHIVE_VERSION = 1;

const texts = z.array(z.string());

/** Something that was renamed into the archive. */
const moved = z.object({ from: z.string(), to: z.string() });
export type Moved = z.infer<typeof moved>;

/** `ignored` are the folders in it that git ignored as a whole, and that are still there. */
const archivedFolder = moved.extend({ ignored: texts });
type ArchivedFolder = z.infer<typeof archivedFolder>;

/** One worktree, one branch, or both. */
const memberSchema = z.object({
  label: z.string(),
  repo: z.string(),
  git_dir: z.string(),
  /** Its own folder in the entry: `objects/`, `branch.reflog` and `changes.diff`. */
  part: z.string(),
  head: z.string().optional(),
  branch: z
    .object({ name: z.string(), delete: z.boolean(), settings: z.array(z.tuple([z.string(), z.string()])) })
    .optional(),
  /** The registered path. `folder` is absent if nothing was there. */
  worktree: z.string().optional(),
  folder: archivedFolder.optional(),
  admin: moved.optional(),
  /** Empty folders that it leaves below this one are removed. */
  container: z.string().optional(),
  /** The objects that a restore brings back, with all that they reach. */
  tips: texts,
  /** The shared repository that holds the history on which `objects/` builds. */
  history: z.string().optional(),
  /** Where a shallow clone's history ended. */
  shallow: texts.optional(),
});
export type Member = z.infer<typeof memberSchema>;

const manifestSchema = z.object({
  version: z.int(),
  id: z.string(),
  /** The archive folder that its paths start from. */
  home: z.string(),
  created_at: z.string(),
  operation: z.string(),
  label: z.string(),
  summary: z.string(),
  /** The git dirs, and any other locks, that operations on it take. */
  locks: texts,
  members: z.array(memberSchema),
  /** Files and folders that are no worktree. They are moved after the members, and so may have held them. */
  loose: z.array(archivedFolder),
  /** The rebuildable folders that were dropped, by the paths that they had. */
  slimmed: texts,
});
export type Manifest = z.infer<typeof manifestSchema>;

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
    const fault = manifestSchema.safeParse(manifest, { jitless: true }).error?.issues[0];
    const cause = fault
      ? `${fault.path.join('.')}: ${fault.message}`
      : manifest.id !== id && 'it is the manifest of another entry';
    if (cause && !(manifest?.version > ARCHIVE_VERSION)) throw new Error(cause);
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
