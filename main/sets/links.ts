import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { commonDirOf, gitDirAt, registeredFolderOf } from '../git/git-dirs';
import { lstatIfPresent, realPath, unlessMissing } from '../system/files';
import { CONFIG_NAMES } from './config-files';
import { readRecord, type RecordReading } from './record';

/** A linked worktree, found from its repository or from its folder. */
export interface Link {
  path: string;
  adminDir: string;
  commonDir: string;
  record: RecordReading;
}

/** Every registration of a repository. It throws if they cannot be listed. */
export function listLinks(commonDir: string): Link[] {
  const root = join(commonDir, 'worktrees');
  return (lstatIfPresent(root) ? readdirSync(root) : []).flatMap((id) => {
    const adminDir = join(root, id);
    const path = registeredFolderOf(adminDir);
    return path ? { path, adminDir, commonDir, record: readRecord(adminDir) } : [];
  });
}

/** Whether its folder is there and points back to it. */
export function isLive({ path, adminDir }: Link): boolean {
  try {
    return gitDirAt(path) === realPath(adminDir);
  } catch {
    return false;
  }
}

/** The linked worktrees in a set's folder. Only a workspace's checkout can hold further members. */
export function scanFolder(top: string, skipped: string[]): Link[] {
  const links: Link[] = [];
  const visit = (path: string): void => {
    const entries = unlessMissing(() => readdirSync(path, { withFileTypes: true })) ?? [];
    const dotGit = entries.find(({ name }) => name === '.git');
    const adminDir = dotGit && !dotGit.isDirectory() ? gitDirAt(path) : undefined;
    const commonDir = adminDir && commonDirOf(adminDir);
    // A submodule has a `.git` file too, but shares its git dir with nothing.
    if (adminDir && commonDir && (commonDir !== adminDir || !lstatIfPresent(join(adminDir, 'objects')))) {
      links.push({ path, adminDir, commonDir, record: readRecord(adminDir) });
    }
    if (dotGit && path !== top && !entries.some(({ name }) => CONFIG_NAMES.includes(name))) return;
    for (const entry of entries) {
      if (entry.isDirectory() && entry !== dotGit && !skipped.includes(entry.name)) visit(join(path, entry.name));
    }
  };
  visit(top);
  return links;
}
