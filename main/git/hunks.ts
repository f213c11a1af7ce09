import type { ScratchStore } from './scratch-store';
import { GitSession } from './session';

/** The old file's lines from `start` up to `end` are replaced. */
export interface LineChange {
  start: number;
  end: number;
  /** The hashes of the new lines, less those of the old ones. */
  balance: number;
}

/** By path. A file that git takes for binary has `null`. */
export type HunksByPath = Map<string, LineChange[] | null>;

// A merge compares files in this way. With no context at all, git would cut their common tail off first.
const AS_A_MERGE_DOES = ['--histogram', '--no-indent-heuristic', '--unified=1'];
const END = '#';

/** Of a patch's line, without its mark. Small, so that sums are exact. */
function hashOf(line: string): number {
  let hash = line.length;
  for (let i = 1; i < line.length; i++) hash = (hash * 31 + line.charCodeAt(i)) & 0xffff;
  return hash;
}

export function hunkReader(): (chunk: Buffer) => HunksByPath[] {
  let unfinished = '';
  let files: HunksByPath = new Map();
  let path = '';
  let hunk: LineChange | undefined;
  /** The old file's next line. Absent in a file's header. */
  let at: number | undefined;
  return (chunk) => {
    const answers: HunksByPath[] = [];
    const lines = (unfinished + chunk.toString('latin1')).split('\n');
    unfinished = lines.pop()!;
    for (const line of lines) {
      const mark = line[0];
      if (at !== undefined && (mark === '+' || mark === '-')) {
        const open = hunk ?? { start: at, end: at, balance: 0 };
        if (!hunk) files.get(path)?.push((hunk = open));
        if (mark === '-') open.end = ++at;
        open.balance += mark === '+' ? hashOf(line) : -hashOf(line);
        continue;
      }
      // A note that a file ends without a newline can stand in the middle of a hunk.
      if (mark !== '\\') hunk = undefined;
      if (at !== undefined && mark === ' ') at++;
      else if (mark === '@') {
        const [, start, length] = /^@@ -(\d+)(?:,(\d+))?/.exec(line) ?? [];
        at = Number(start) - Number(length !== '0');
      } else if (line.startsWith('diff --git ')) {
        files.set((path = line.slice(line.lastIndexOf('/') + 1)), []);
        at = undefined;
      } else if (line.startsWith('Binary files ')) files.set(path, null);
      else if (line === END) {
        answers.push(files);
        [files, at] = [new Map(), undefined];
      }
    }
    return answers;
  };
}

/** The hunks that a merge would see between two trees that hold only files with plain names. */
export class Hunks extends GitSession<HunksByPath> {
  constructor(store: ScratchStore) {
    // Larger files count as binary, so that no patch is long.
    super(() => ({ ...store.place, overrides: ['core.bigFileThreshold=2m'] }), {
      args: ['diff-tree', '--stdin', '--patch', '--no-renames', ...AS_A_MERGE_DOES],
      reader: hunkReader,
      questionsPerProcess: 1,
    });
  }

  between(from: string, to: string): Promise<HunksByPath> {
    return this.ask(`${from} ${to}\n${END}\n`);
  }
}
