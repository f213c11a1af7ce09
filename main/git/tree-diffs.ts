import { answerLines } from './batches';
import type { BytePath } from './paths';
import { type GitPlace, recordsOf } from './run';

/** A mode and an object id, as in `100644 e69de29…`, or `ABSENT`. */
export type Version = string;
export const ABSENT: Version = '';

export interface PathChange {
  path: BytePath;
  from: Version;
  to: Version;
}

export function objectOf(version: Version): string {
  return version.slice(7);
}

export function isFolder(version: Version): boolean {
  return version.startsWith('040000');
}

export function isSubmodule(version: Version): boolean {
  return version.startsWith('160000');
}

function versionOf(mode = '', oid = ''): Version {
  return mode === '000000' ? ABSENT : `${mode} ${oid}`;
}

export function parseTreeDiffs(records: string[]): PathChange[][] {
  const diffs: PathChange[][] = [];
  for (let i = 0; i < records.length; i++) {
    const record = records[i]!;
    if (!record.startsWith(':')) diffs.push([]);
    else if (++i < records.length) {
      const [fromMode, toMode, fromOid, toOid] = record.slice(1).split(' ');
      diffs
        .at(-1)
        ?.push({ path: records[i] as BytePath, from: versionOf(fromMode, fromOid), to: versionOf(toMode, toOid) });
    }
  }
  return diffs;
}

/** What changed between each pair of commits, without rename detection. `folders` lists changed folders too. */
export function readTreeDiffs(
  place: GitPlace,
  pairs: { from: string; to: string }[],
  { folders = false } = {},
): Promise<(PathChange[] | Error)[]> {
  const format = [folders ? '-t' : '-r', '-z', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=none'];
  return answerLines(
    place,
    {
      args: ['diff-tree', '--stdin', '--always', ...format],
      parse: (result) => parseTreeDiffs(recordsOf(result, '\0', 'latin1')),
      linesPerProcess: 200,
    },
    pairs.map(({ from, to }) => `${to} ${from}`),
  );
}
