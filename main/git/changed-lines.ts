import type { LineRange } from '../../shared/agents';
import { answerLines } from './batches';
import { type BytePath, displayPath } from './paths';
import { type GitPlace, recordsOf } from './run';

export interface Hunk {
  /** Where it starts in the old version. With no lines there, it is the line before. */
  oldStart: number;
  /** In the new version. A hunk that only deletes has the line before it. */
  range: LineRange;
  /** Each with its `+` or `-`. */
  lines: string[];
}

/** Patches without context, each after a line with its commit's id. */
export function parseHunks(lines: string[]): Hunk[][] {
  const patches: Hunk[][] = [];
  for (const line of lines) {
    const header = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,(\d+))? @@/.exec(line);
    if (/^[0-9a-f]{40,}$/.test(line)) patches.push([]);
    else if (header) {
      const start = Math.max(1, Number(header[2]));
      const range = { start, end: start + Math.max(0, Number(header[3] ?? 1) - 1) };
      patches.at(-1)?.push({ oldStart: Number(header[1]), range, lines: [] });
    } else if (/^[+-]/.test(line)) patches.at(-1)?.at(-1)?.lines.push(line.slice(0, 80));
  }
  return patches;
}

/** How one file differs between each pair of commits. A binary or huge file has no hunks. */
export function readHunks(
  place: GitPlace,
  path: BytePath,
  pairs: { from: string; to: string }[],
): Promise<(Hunk[] | Error)[]> {
  return answerLines(
    { ...place, overrides: ['core.bigFileThreshold=4m'] },
    {
      args: ['diff-tree', '--stdin', '--always', '--patch', '--unified=0', '--no-renames', '--', displayPath(path)],
      parse: (result) => parseHunks(recordsOf(result, '\n', 'latin1')),
      linesPerProcess: 100,
    },
    pairs.map(({ from, to }) => `${to} ${from}`),
  );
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
