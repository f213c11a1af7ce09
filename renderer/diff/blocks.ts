import { type ChangeData, type HunkData, parseDiff } from 'react-diff-view';
import type { FileDiff } from '../../shared/details';
import type { ClashingFile } from '../../shared/order';

/** Lines are drawn and highlighted a block at a time, so that cost follows what is on screen. */
export const BLOCK_LINES = 80;

export type Block = { file: FileDiff } & ({ kind: 'head' } | { kind: 'lines'; hunk: HunkData; header?: string });

function hunkOf(changes: ChangeData[], oldStart: number, newStart: number): HunkData {
  const oldLines = changes.filter(({ type }) => type !== 'insert').length;
  const newLines = changes.filter(({ type }) => type !== 'delete').length;
  return { content: `@@ -${oldStart} +${newStart} @@`, changes, oldStart, newStart, oldLines, newLines };
}

function split(whole: HunkData): HunkData[] {
  const pieces: HunkData[] = [];
  let { oldStart, newStart } = whole;
  for (let from = 0; from < whole.changes.length; from += BLOCK_LINES) {
    const piece = hunkOf(whole.changes.slice(from, from + BLOCK_LINES), oldStart, newStart);
    oldStart += piece.oldLines;
    newStart += piece.newLines;
    pieces.push(piece);
  }
  return pieces;
}

export function blocksOf(file: FileDiff): Block[] {
  const hunks = file.patch ? parseDiff(file.patch).flatMap((parsed) => parsed.hunks) : [];
  const lines = hunks.flatMap((whole) =>
    split(whole).map((hunk, index): Block => ({
      kind: 'lines',
      file,
      hunk,
      header: index ? undefined : whole.content,
    })),
  );
  return [{ kind: 'head', file }, ...lines];
}

/** A conflict as a side-by-side hunk: the row's lines on the old side, the other's on the new. */
export function clashAsHunk({ line, other_line, before, row, other, after }: ClashingFile['hunks'][number]): HunkData {
  // The context is the merge's, which can have more lines above than a side has.
  const above = Math.min(before.length, line - 1, other_line - 1);
  const starts = [line - above, other_line - above] as const;
  let [oldLine, newLine] = starts;
  const shared = (content: string): ChangeData => {
    return { type: 'normal', isNormal: true, content, oldLineNumber: oldLine++, newLineNumber: newLine++ };
  };
  const changes = before.slice(before.length - above).map(shared);
  for (let index = 0; index < Math.max(row.length, other.length); index++) {
    if (index < row.length)
      changes.push({ type: 'delete', isDelete: true, content: row[index]!, lineNumber: oldLine++ });
    if (index < other.length)
      changes.push({ type: 'insert', isInsert: true, content: other[index]!, lineNumber: newLine++ });
  }
  return hunkOf([...changes, ...after.map(shared)], ...starts);
}
