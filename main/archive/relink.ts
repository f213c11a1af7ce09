import { isAbsolute, join, relative, resolve } from 'node:path';
import { readGitFile } from '../git/git-dirs';
import { type Pointer, readPointer, writePointer } from '../git/pointers';
import { isInside, lstatIfPresent } from '../system/files';
import { walkFolder } from '../system/walk';

/** A worktree whose folder is in place, while its admin dir is still in the archive. */
interface Relocation {
  formerPath: string;
  path: string;
  adminDir: string;
  archivedAdminDir: string;
}

/** Makes a file name `target`, as seen from `base`. It stays relative if it was, and untouched if it is right. */
async function repoint(kind: Pointer['kind'], file: string, base: string, target: string): Promise<void> {
  const current = await readPointer(kind, file);
  if (!lstatIfPresent(file) || (current && resolve(base, current) === target)) return;
  await writePointer(kind, { file, value: !current || isAbsolute(current) ? target : relative(base, target) });
}

async function relinkSubmodules({ path, adminDir, archivedAdminDir }: Relocation): Promise<void> {
  const checkouts: string[] = [];
  await walkFolder(
    path,
    (folder, entry) => {
      if (entry.name === '.git' && entry.isFile() && folder !== path) checkouts.push(String(folder));
    },
    { onError: () => {} },
  );
  for (const checkout of checkouts) {
    const module = /^.*worktrees\/[^/]+\/(modules\/.+)/s.exec(readGitFile(checkout) ?? '')?.[1];
    if (!module || !lstatIfPresent(join(archivedAdminDir, module, 'config'))) continue;
    const gitDir = join(adminDir, module);
    await repoint('git_file', join(checkout, '.git'), checkout, gitDir);
    await repoint('core.worktree', join(archivedAdminDir, module, 'config'), gitDir, checkout);
  }
}

/** Makes the folder, its admin dir and its submodules point at each other. Back in their old places, it writes nothing. */
export async function relink(relocation: Relocation): Promise<void> {
  const { formerPath, path, adminDir, archivedAdminDir } = relocation;
  await repoint('git_file', join(path, '.git'), path, adminDir);
  await repoint('registration', join(archivedAdminDir, 'gitdir'), adminDir, join(path, '.git'));
  if (lstatIfPresent(join(archivedAdminDir, 'modules'))) await relinkSubmodules(relocation);
  const ownConfig = join(archivedAdminDir, 'config.worktree');
  if (path === formerPath || !lstatIfPresent(ownConfig)) return;
  for (const key of ['core.worktree', 'core.hooksPath'] as const) {
    const value = (await readPointer(key, ownConfig)) ?? '';
    const named = key === 'core.worktree' && value ? resolve(adminDir, value) : value;
    if (!isAbsolute(named) || !isInside(named, formerPath)) continue;
    await writePointer(key, { file: ownConfig, value: join(path, relative(formerPath, named)) });
  }
}
