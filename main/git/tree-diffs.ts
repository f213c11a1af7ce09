import type { BytePath } from './paths';
import type { GitPlace } from './run';
import { GitSession } from './session';

/** A mode and an object id, as in `100644 e69de29…`, or `ABSENT`. */
export type Version = string;
export const ABSENT: Version = '';

const NEWLINE = 0x0a;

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

export function folderVersion(tree: string): Version {
  return `040000 ${tree}`;
}

export function isRegularFile(version: Version): boolean {
  return version.startsWith('100');
}

export function isSubmodule(version: Version): boolean {
  return version.startsWith('160000');
}

/** Whether a file is there on both sides. */
export function isEdit({ from, to }: PathChange): boolean {
  return from !== ABSENT && to !== ABSENT && !isSubmodule(from) && !isSubmodule(to);
}

/** Git echoes the empty line that follows each question, which marks the end of its answer. */
export function treeDiffReader(): (chunk: Buffer) => PathChange[][] {
  let unread: Buffer = Buffer.alloc(0);
  let changes: PathChange[] = [];
  return (chunk) => {
    const output = unread.length > 0 ? Buffer.concat([unread, chunk]) : chunk;
    // Slices of one long string would keep all of it alive.
    const text = (start: number, end: number): string => output.toString('latin1', start, end);
    const diffs: PathChange[][] = [];
    let at = 0;
    while (at < output.length) {
      if (output[at] === NEWLINE) {
        diffs.push(changes);
        changes = [];
        at++;
        continue;
      }
      const headerEnd = output.indexOf(0, at);
      const pathEnd = headerEnd < 0 ? -1 : output.indexOf(0, headerEnd + 1);
      if (pathEnd < 0) break;
      // The header is `:MODE MODE OID OID STATUS`.
      const oidLength = (headerEnd - at - 18) / 2;
      const version = (side: number): Version => {
        const [modeAt, oidAt] = [at + 1 + side * 7, at + 15 + side * (oidLength + 1)];
        const mode = text(modeAt, modeAt + 6);
        return mode === '000000' ? ABSENT : [mode, text(oidAt, oidAt + oidLength)].join(' ');
      };
      changes.push({ path: text(headerEnd + 1, pathEnd) as BytePath, from: version(0), to: version(1) });
      at = pathEnd + 1;
    }
    unread = output.subarray(at);
    return diffs;
  };
}

/** What changed between two commits, without rename detection. `folders` lists changed folders too. */
export class TreeDiffs extends GitSession<PathChange[]> {
  constructor(place: () => GitPlace, { folders = false } = {}) {
    const format = [folders ? '-t' : '-r', '-z', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=none'];
    const args = ['diff-tree', '--stdin', '--no-commit-id', ...format];
    super(place, { args, reader: treeDiffReader, questionsPerProcess: 100 });
  }

  between(from: string, to: string): Promise<PathChange[]> {
    return this.ask(`${to} ${from}\n\n`);
  }
}

export async function readTreeDiffs(
  place: GitPlace,
  pairs: { from: string; to: string }[],
): Promise<(PathChange[] | Error)[]> {
  const diffs = new TreeDiffs(() => place);
  try {
    return await Promise.all(pairs.map(({ from, to }) => diffs.between(from, to).catch((error: Error) => error)));
  } finally {
    await diffs.close();
  }
}
