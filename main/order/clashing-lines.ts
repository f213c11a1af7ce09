import type { ClashingFile, ConflictDetail } from '../../shared/order';
import type { MergeMessage } from '../git/merge-tree';
import { type BytePath, displayPath } from '../git/paths';
import { remembered } from '../system/remembered';
import type { Simulator, Tip } from './simulator';

type Hunk = ClashingFile['hunks'][number];

const CONTEXT_LINES = 3;
const MOST_FILES = 200;
const MOST_LINES_PER_FILE = 2000;
const UNMARKED = 'Both sides changed it, and its attributes or your conflict style keep git from merging the changes.';

/** The start of `wanted` in `lines` that is nearest to `estimate`, or the estimate. */
function locate(lines: string[], wanted: string[], estimate: number): number {
  const startsAt = (at: number): boolean => wanted.every((line, i) => lines[at + i] === line);
  for (let distance = 0; wanted.length > 0 && distance <= lines.length; distance++) {
    for (const at of [estimate - distance, estimate + distance]) if (startsAt(at)) return at;
  }
  return estimate;
}

/** Reads git's conflict markers, which are labelled with the two commits' ids. `own` and `others` are their versions. */
export function parseHunks(
  merged: string[],
  own: string[],
  labels: { other: string; row: string },
  others: string[] = [],
): Hunk[] {
  const hunks: Hunk[] = [];
  const opens = (line: string): boolean => line.startsWith(`<<<<<<< ${labels.other}`);
  let ownLines = 0;
  let otherLines = 0;
  let previousEnd = 0;
  for (let start = 0; start < merged.length; start++, ownLines++, otherLines++) {
    if (!opens(merged[start]!)) continue;
    const middle = merged.indexOf('=======', start);
    let end = middle;
    while (end >= 0 && end < merged.length && !merged[end]!.startsWith(`>>>>>>> ${labels.row}`)) end++;
    if (end < 0 || end === merged.length) break;
    const row = merged.slice(middle + 1, end);
    const other = merged.slice(start + 1, middle);
    const following = merged.slice(end + 1, end + 1 + CONTEXT_LINES);
    const next = following.findIndex(opens);
    const after = next < 0 ? following : following.slice(0, next);
    hunks.push({
      line: locate(own, row, ownLines) + 1,
      other_line: locate(others, other.length > 0 ? other : after, otherLines) + 1,
      before: merged.slice(Math.max(previousEnd, start - CONTEXT_LINES), start),
      row,
      other,
      after,
    });
    ownLines += row.length - 1;
    otherLines += other.length - 1;
    previousEnd = end + 1 + after.length;
    start = end;
  }
  return hunks;
}

/** Merges `row` into `other`, and shows where that conflicts. The other side's lines are numbered as in `copy`. */
export async function readClashingLines(
  simulator: Simulator,
  other: Tip,
  row: Tip,
  copy: Tip,
): Promise<ConflictDetail> {
  const [{ tree, paths, conflicts }, { conflict: predicted }] = await Promise.all([
    simulator.runForMarkers(other, row),
    simulator.merge(other, row),
  ]);
  const linesOf = async (name: string): Promise<string[] | undefined> =>
    (await simulator.bench.blobs.read(name))
      ?.toString()
      .replace(/\r?\n$/, '')
      .split(/\r?\n/);
  const byPath = new Map<BytePath, MergeMessage[]>();
  for (const conflict of conflicts)
    for (const path of conflict.paths) remembered(byPath, path, () => []).push(conflict);

  const files = paths.map(async (path, place): Promise<ClashingFile> => {
    const about = byPath.get(path) ?? [];
    const kind = about[0]?.kind ?? 'contents';
    const read = place < MOST_FILES ? [tree, row.tree, copy.tree] : [];
    const [merged, own = [], others] = await Promise.all(read.map((root) => linesOf(`${root}:${path}`)));
    let room = MOST_LINES_PER_FILE;
    const fit = (lines: string[]): string[] => lines.slice(0, Math.max(0, room) / 2);
    const hunks = parseHunks(merged ?? [], own, { other: other.oid, row: row.oid }, others).flatMap((hunk) => {
      const shown = room > 0 ? [{ ...hunk, row: fit(hunk.row), other: fit(hunk.other) }] : [];
      room -= 2 * Math.max(hunk.row.length, hunk.other.length);
      return shown;
    });
    const message = about.map(({ text }) => text).join(' ');
    return {
      path: displayPath(path),
      kind,
      message,
      hunks,
      truncated: room < 0 || (!merged && kind === 'contents') || undefined,
    };
  });
  const marked = new Set(paths.map(displayPath));
  const pathless = conflicts
    .filter((conflict) => !conflict.paths.some((path) => marked.has(displayPath(path))))
    .map(({ kind, text, paths: [folder] }) => ({
      path: folder ? displayPath(folder) : '',
      kind,
      message: text,
      hunks: [],
    }));
  const unmarked = (predicted?.paths ?? [])
    .filter((path) => !marked.has(path))
    .map((path) => ({ path, kind: predicted!.kinds.at(-1)!, message: UNMARKED, hunks: [] }));
  return { files: [...(await Promise.all(files)), ...unmarked, ...pathless] };
}
