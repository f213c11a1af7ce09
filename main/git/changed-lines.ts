import type { LineRange } from '../../shared/agents';
import { type BytePath, displayPath } from './paths';
import { type GitPlace, readGit, recordsOf } from './run';

export interface Hunk {
  /** Where it starts in the old version. With no lines there, it is the line before. */
  oldStart: number;
  /** In the new version. A hunk that only deletes has the line before it. */
  range: LineRange;
  /** Each with its `+` or `-`. */
  lines: string[];
}

/** One file's patch without context. */
export function parseHunks(lines: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of lines) {
    const header = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,(\d+))? @@/.exec(line);
    if (header) {
      const start = Math.max(1, Number(header[2]));
      const range = { start, end: start + Math.max(0, Number(header[3] ?? 1) - 1) };
      hunks.push({ oldStart: Number(header[1]), range, lines: [] });
    } else if (/^[+-]/.test(line)) hunks.at(-1)?.lines.push(line.slice(0, 80));
  }
  return hunks;
}

/** How one file differs between two commits. A binary or huge file has no hunks. */
export async function readHunks(place: GitPlace, path: BytePath, from: string, to: string): Promise<Hunk[]> {
  const args = ['diff-tree', '--patch', '--unified=0', '--no-renames', from, to, '--', displayPath(path)];
  const patch = await readGit({ ...place, overrides: ['core.bigFileThreshold=4m'] }, args);
  return parseHunks(recordsOf(patch, '\n', 'latin1'));
}

/** From the hunks between our version and a merge's result: our lines in each conflict that opens with `label`. */
export function conflictRanges(hunks: Hunk[], label: string): LineRange[] {
  const ranges: LineRange[] = [];
  let start: number | undefined;
  for (const { oldStart, lines } of hunks) {
    let next = lines[0]?.startsWith('-') ? oldStart : oldStart + 1;
    for (const line of lines) {
      if (line.startsWith('-')) next++;
      else if (line.startsWith(`+<<<<<<< ${label}`)) start = next;
      else if (start !== undefined && line.startsWith('+=======')) {
        ranges.push({ start, end: Math.max(start, next - 1) });
        start = undefined;
      }
    }
  }
  return ranges;
}
