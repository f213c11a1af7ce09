import stringWidth from 'string-width';
import { escapeText } from './escape';
import { type Column, type Span, spansOf, type Table, textOf, toned } from './view';

const GAP = '  ';
const COMFORTABLE_WIDTH = 12;

function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

function cellWidth(cell: Span[]): number {
  return widthOf(cell.map(textOf).join(''));
}

function withText(span: Span, text: string): Span {
  return typeof span === 'string' ? text : { ...span, text };
}

/** Cuts a line to `width` columns, between whole characters. */
export function shorten(cell: Span[], width: number, end: Column['cut'] = 'end'): Span[] {
  if (cellWidth(cell) <= width) return cell;
  const inOrder = <Item>(items: Item[]): Item[] => (end === 'end' ? items : [...items].reverse());
  const segmenter = new Intl.Segmenter();
  let room = width - 1;
  const kept = inOrder(cell).map((span) => {
    const characters = inOrder(Array.from(segmenter.segment(textOf(span)), ({ segment }) => segment));
    return withText(span, inOrder(characters.filter((character) => (room -= widthOf(character)) >= 0)).join(''));
  });
  return inOrder([...kept, toned('quiet', '…')]);
}

/** Takes from the widest column first, and from those that may be cut before the others. */
function fitWidths(columns: Column[], natural: number[], available: number): number[] {
  const widths = [...natural];
  let excess = widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) - available;
  const all = [...columns.keys()];
  for (const [candidates, least] of [
    [all.filter((i) => columns[i]!.cut), COMFORTABLE_WIDTH],
    [all, 1],
  ] as const) {
    for (; excess > 0; excess--) {
      const [widest] = candidates.filter((i) => widths[i]! > least).sort((a, b) => widths[b]! - widths[a]!);
      if (widest === undefined) break;
      widths[widest]!--;
    }
  }
  return widths;
}

export function layOutTable(table: Table, available: number): Span[][] {
  if (table.rows.length === 0) return [];
  const used = [...table.columns.keys()].filter((i) => table.rows.some((row) => spansOf(row[i]).some(textOf)));
  const columns = used.map((i) => table.columns[i]!);
  const escaped = (span: Span): Span => withText(span, escapeText(textOf(span)).replaceAll('\t', '\\t'));
  const rows = table.rows.map((row) => used.map((i) => spansOf(row[i]).map(escaped)));
  if (columns.some(({ title }) => title))
    rows.unshift(columns.map(({ title }) => [toned('quiet', title.toUpperCase())]));
  const natural = columns.map((_, i) => rows.reduce((widest, row) => Math.max(widest, cellWidth(row[i]!)), 0));
  const widths = fitWidths(columns, natural, available);
  return rows.map((row) => {
    const last = row.findLastIndex((cell) => cell.some(textOf));
    return row.slice(0, last + 1).flatMap((whole, i) => {
      const cell = shorten(whole, widths[i]!, columns[i]!.cut);
      const padding = ' '.repeat(Math.max(0, widths[i]! - cellWidth(cell)));
      if (columns[i]!.align === 'right') return [padding, ...cell, i < last ? GAP : ''];
      return [...cell, i < last ? padding + GAP : ''];
    });
  });
}
