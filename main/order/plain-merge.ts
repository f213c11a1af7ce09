import type { MergeResult } from '../git/merge-tree';
import type { BytePath } from '../git/paths';
import { ABSENT, isFolder, isRegularFile, type PathChange, type Version } from '../git/tree-diffs';
import type { Change, Item, Trees } from '../git/trees';
import type { FileFinding, FileMerges } from './file-merges';

export type Finding = Omit<MergeResult, 'tree'>;

export function findingOfFiles(files: (FileFinding & { path: BytePath })[]): Finding {
  const conflicted = files.filter(({ kinds }) => kinds.length > 0);
  return {
    clean: conflicted.length === 0,
    paths: conflicted.map(({ path }) => path),
    conflicts: conflicted.flatMap(({ path, kinds }) => kinds.map((kind) => ({ kind, paths: [path], text: '' }))),
    contentMerged: files.filter(({ contentMerged }) => contentMerged).map(({ path }) => path),
  };
}

/** Whether it edits or adds an ordinary file. */
export function writesFile({ from, to }: PathChange): boolean {
  return isRegularFile(to) && (from === ABSENT || isRegularFile(from));
}

/** Git looks for renames only where one side has deleted what the other has changed, and that is never plain. */
function isPlain(change: PathChange, ours: Version): boolean {
  if (ours === change.from) return true;
  return isFolder(change.to) ? isFolder(ours) : writesFile(change) && isRegularFile(ours);
}

/**
 * Merges `changes`, which list folders too, into a tree. That is plain when each path is either untouched in the tree,
 * or a folder or an ordinary file on both sides: git then merges each file by itself. Otherwise it returns nothing.
 */
export async function mergePlainly(
  root: Item,
  changes: Change[],
  trees: Trees,
  files: FileMerges,
): Promise<{ finding: Finding; files: Omit<Change, 'from'>[] } | undefined> {
  const ours = await trees.find(
    root,
    changes.map(({ path }) => path),
  );
  if (!changes.every((change, i) => isPlain(change, ours[i]!.version))) return undefined;
  const merged = await Promise.all(
    changes.flatMap(({ path, from, to, write }, i) => {
      if (isFolder(from) || isFolder(to)) return [];
      const merging = files.merge({ base: from, ours: ours[i]!, theirs: { version: to, write } });
      return merging.then((file) => ({ ...file, path, to: file.version }));
    }),
  );
  return { finding: findingOfFiles(merged), files: merged };
}
