import { copyFileSync, mkdirSync, mkdtempSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFolder, lstatIfPresent } from '../system/files';
import { removeScratchFolder } from '../system/scratch';
import type { FlaggedPath } from './index-flags';
import { type BytePath, pathList } from './paths';
import { type GitPlace, readGit, valueOf } from './run';
import type { ScratchStore } from './scratch-store';

export interface SnapshotSource {
  checkout: string;
  adminDir: string;
  commonDir: string;
}

/** A copy of what is the worktree's own in its admin dir, so that git writes its index there and not in the real one. */
function makePrivateGitDir({ adminDir, commonDir }: SnapshotSource, store: ScratchStore): string {
  const gitDir = mkdtempSync(join(store.folder, 'snapshot-'));
  const sharedIndexes = listFolder(adminDir).filter((name) => name.startsWith('sharedindex.'));
  for (const name of ['HEAD', 'index', 'config.worktree', 'info/sparse-checkout', ...sharedIndexes]) {
    const [original, copy] = [join(adminDir, name), join(gitDir, name)];
    const stats = lstatIfPresent(original);
    if (!stats) continue;
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(original, copy);
    // Git trusts an entry only if it is older than the index, so a newer time would hide a quick edit.
    utimesSync(copy, stats.atime, Math.floor(stats.mtimeMs) / 1000);
  }
  writeFileSync(join(gitDir, 'commondir'), `${commonDir}\n`);
  return gitDir;
}

/** Writes the index, with `paths` as they are on disk, as a tree in the scratch store. */
export async function writeSnapshotTree(
  source: SnapshotSource,
  store: ScratchStore,
  paths: BytePath[],
  flagged: FlaggedPath[],
): Promise<string> {
  const gitDir = makePrivateGitDir(source, store);
  const place: GitPlace = {
    cwd: source.checkout,
    signal: store.place.signal,
    env: {
      GIT_DIR: gitDir,
      GIT_WORK_TREE: source.checkout,
      GIT_OBJECT_DIRECTORY: join(store.folder, 'objects'),
    },
    overrides: [
      'core.splitIndex=false',
      'core.safecrlf=false',
      'core.ignoreStat=false',
      'core.looseCompression=0',
      'core.fsync=none',
      `lfs.storage=${join(store.folder, 'lfs')}`,
    ],
  };
  const update = async (options: string[], list: BytePath[]): Promise<void> => {
    if (list.length > 0) await readGit(place, ['update-index', ...options, '-z', '--stdin'], { input: pathList(list) });
  };
  const having = (flag: keyof FlaggedPath): BytePath[] =>
    flagged.filter((entry) => entry[flag]).map(({ path }) => path);
  await update(['--no-assume-unchanged'], having('assumeUnchanged'));
  await update(['--no-skip-worktree'], having('skipWorktree'));
  await update(['--add', '--remove', '--replace'], paths);
  const tree = valueOf(await readGit(place, ['write-tree', '--missing-ok']));
  await removeScratchFolder(gitDir);
  return tree;
}
