import { answerLines } from './batches';
import type { BytePath } from './paths';
import { type GitPlace, recordsOf } from './run';

export interface MergeMessage {
  /** Git's name for the conflict, such as `contents` or `modify/delete`. */
  kind: string;
  paths: BytePath[];
  text: string;
}

export interface MergeResult {
  /** The only sign of success: a conflict can name no path, and can leave the tree as it was. */
  clean: boolean;
  tree: string;
  paths: BytePath[];
  conflicts: MergeMessage[];
}

export interface MergePair {
  ours: string;
  theirs: string;
}

/** Each record is a status, a tree, the conflicted paths, an empty field, the messages and a closing field. */
export function parseMerges(fields: string[]): MergeResult[] {
  const merges: MergeResult[] = [];
  for (let i = 0; /^[01]$/.test(fields[i] ?? ''); i++) {
    const merge: MergeResult = { clean: fields[i] === '1', tree: fields[i + 1] ?? '', paths: [], conflicts: [] };
    for (i += 2; fields[i]; i++) merge.paths.push(fields[i] as BytePath);
    // The closing field is empty, or holds the advice that some versions print about submodules.
    for (i++; /^\d+$/.test(fields[i] ?? '');) {
      const end = i + 1 + Number(fields[i]);
      const kind = /^CONFLICT ?\((.*)\)/.exec(fields[end] ?? '')?.[1];
      const text = Buffer.from(fields[end + 1] ?? '', 'latin1')
        .toString()
        .trim();
      if (kind) merge.conflicts.push({ kind, paths: fields.slice(i + 1, end) as BytePath[], text });
      i = end + 2;
    }
    if (i < fields.length) merges.push(merge);
  }
  return merges;
}

/** Merges each pair of commits. It writes objects, so `place` is a scratch store unless the result is to be kept. */
export function mergeCommits(place: GitPlace, pairs: MergePair[]): Promise<(MergeResult | Error)[]> {
  return answerLines(
    place,
    {
      args: ['merge-tree', '--write-tree', '--stdin', '--name-only', '--messages'],
      parse: (result) => parseMerges(recordsOf(result, '\0', 'latin1')),
      linesPerProcess: 16,
    },
    pairs.map(({ ours, theirs }) => `${ours} ${theirs}`),
  );
}
