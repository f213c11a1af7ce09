import { writeFileSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { readFileValues, setFileValue } from '../git/config-values';
import { isInside, lstatIfPresent, readTextIfPresent } from '../system/files';
import { walkFolder } from '../system/walk';

/** A worktree whose folder is in place, while its admin dir is still in the archive. */
export interface Relocation {
  formerPath: string;
  path: string;
  adminDir: string;
  archivedAdminDir: string;
}

/** Makes a file name `target`, as seen from `base`. It stays relative if it was, and untouched if it is right. */
function repoint(file: string, prefix: string, base: string, target: string): void {
  const current = readTextIfPresent(file)?.slice(prefix.length).trimEnd();
  if (current === undefined || resolve(base, current) === target) return;
  writeFileSync(file, `${prefix}${isAbsolute(current) || !current ? target : relative(base, target)}\n`);
}

async function readValue(file: string, key: string): Promise<string> {
  return (await readFileValues(file, key)).at(-1) ?? '';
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
    const gitFile = join(checkout, '.git');
    const module = /^gitdir: .*worktrees\/[^/]+\/(modules\/.+)/.exec(readTextIfPresent(gitFile) ?? '')?.[1];
    if (!module || !lstatIfPresent(join(archivedAdminDir, module, 'config'))) continue;
    const gitDir = join(adminDir, module);
    repoint(gitFile, 'gitdir: ', checkout, gitDir);
    const config = join(archivedAdminDir, module, 'config');
    if (resolve(gitDir, await readValue(config, 'core.worktree')) === checkout) continue;
    await setFileValue(config, 'core.worktree', relative(gitDir, checkout));
  }
}

/** Makes the folder, its admin dir and its submodules point at each other. Back in their old places, it writes nothing. */
export async function relink(relocation: Relocation): Promise<void> {
  const { formerPath, path, adminDir, archivedAdminDir } = relocation;
  repoint(join(path, '.git'), 'gitdir: ', path, adminDir);
  repoint(join(archivedAdminDir, 'gitdir'), '', adminDir, join(path, '.git'));
  if (lstatIfPresent(join(archivedAdminDir, 'modules'))) await relinkSubmodules(relocation);
  const ownConfig = join(archivedAdminDir, 'config.worktree');
  if (path === formerPath || !lstatIfPresent(ownConfig)) return;
  for (const key of ['core.worktree', 'core.hooksPath']) {
    const value = await readValue(ownConfig, key);
    const named = key === 'core.worktree' && value ? resolve(adminDir, value) : value;
    if (!isAbsolute(named) || !isInside(named, formerPath)) continue;
    await setFileValue(ownConfig, key, join(path, relative(formerPath, named)));
  }
}
