import { join } from 'node:path';
import { lstatIfPresent } from '../system/files';
import { withScratchFolder } from '../system/scratch';
import { readFlaggedPaths } from './index-flags';
import { type BytePath, pathList, pathOnDisk } from './paths';
import { type GitPlace, readGit, recordsOf } from './run';
import type { Version } from './tree-diffs';

const PLAIN_INDEX = ['core.ignoreStat=false', 'core.splitIndex=false', 'core.sparseCheckout=false'];

/** The paths of those index entries whose files are different. */
function compareWithDisk(checkout: GitPlace, entries: BytePath[]): Promise<BytePath[]> {
  // In an index of their own, without flags or file times, git has to compare their content.
  return withScratchFolder(async (scratch) => {
    const place = {
      ...checkout,
      env: { ...checkout.env, GIT_INDEX_FILE: join(scratch, 'index') },
      overrides: [...PLAIN_INDEX, `lfs.storage=${join(scratch, 'lfs')}`],
    };
    await readGit(place, ['update-index', '-z', '--index-info'], { input: pathList(entries) });
    await readGit(place, ['update-index', '-q', '--refresh'], { accept: [0, 1] });
    return recordsOf(await readGit(place, ['diff-files', '--name-only', '-z']), '\0', 'latin1') as BytePath[];
  });
}

/** Those of `files` that are not on the disk as the given version. The checkout's own index has no say in it. */
export async function findDiffering(checkout: string, files: Map<BytePath, Version>): Promise<Set<BytePath>> {
  const entries = [...files].map(([path, version]) => `${version}\t${path}` as BytePath);
  return new Set(entries.length > 0 ? await compareWithDisk({ cwd: checkout }, entries) : []);
}

/** The files that differ from the index although `git status` does not say so. */
export async function readHiddenEdits(checkout: GitPlace): Promise<BytePath[]> {
  const flagged = (await readFlaggedPaths(checkout)).map(({ path }) => path);
  const present = new Set<string>(flagged.filter((path) => lstatIfPresent(pathOnDisk(checkout.cwd, path))));
  if (present.size === 0) return [];
  const staged = recordsOf(await readGit(checkout, ['ls-files', '--stage', '-z']), '\0', 'latin1') as BytePath[];
  const entries = staged.filter((entry) => present.has(entry.slice(entry.indexOf('\t') + 1)));
  return compareWithDisk(checkout, entries);
}
