import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { unlessMissing } from '../system/files';

// Other programs write these files while we read them, at any size. Nothing here reads more than it is told to.

export const KIB = 1024;
export const MIB = 1024 * KIB;

const NEWLINE = 0x0a;

export type Fields = Record<string, unknown>;

interface Excerpt {
  bytes: Buffer;
  /** It is the whole file. */
  whole: boolean;
}

/** At most `limit` bytes from one end of a regular file. Only absence gives `undefined`. */
export function readExcerpt(path: string, end: 'head' | 'tail', limit: number): Excerpt | undefined {
  // Without the flag, opening a pipe would wait for its writer.
  const file = unlessMissing(() => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  if (file === undefined) return undefined;
  try {
    const stats = fstatSync(file);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    const bytes = Buffer.allocUnsafe(Math.min(stats.size, limit));
    const length = readSync(file, bytes, 0, bytes.length, end === 'head' ? 0 : stats.size - bytes.length);
    return { bytes: bytes.subarray(0, length), whole: stats.size <= limit };
  } finally {
    closeSync(file);
  }
}

export function readSmallText(path: string, limit = MIB): string | undefined {
  const excerpt = readExcerpt(path, 'head', limit);
  if (excerpt && !excerpt.whole) throw new Error(`it is larger than ${limit / MIB} MiB`);
  return excerpt && new TextDecoder().decode(excerpt.bytes);
}

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value ? value : undefined;
}

/** Epoch milliseconds or a date in text, as RFC 3339. */
export function timeOf(value: unknown): string | undefined {
  const date = new Date(typeof value === 'number' ? value : (textOf(value) ?? NaN));
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

/** `undefined` for what is cut off or no JSON. */
export function parseRecord(bytes: Buffer): Fields | undefined {
  try {
    return fieldsOf(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return undefined;
  }
}

/** A JSON file that may be absent, unreadable, huge or half written, each of which gives `undefined`. */
export function readOptionalRecord(path: string, limit = MIB): Fields | undefined {
  try {
    const excerpt = readExcerpt(path, 'head', limit);
    return excerpt?.whole ? parseRecord(excerpt.bytes) : undefined;
  } catch {
    return undefined;
  }
}

export function firstRecord(bytes: Buffer): Fields | undefined {
  const end = bytes.indexOf(NEWLINE);
  return parseRecord(end < 0 ? bytes : bytes.subarray(0, end));
}

/** The JSON lines that contain `needle`, last first. No other line is parsed. */
export function* recordsFromEnd(bytes: Buffer, needle: string): Generator<Fields> {
  let at = bytes.lastIndexOf(needle);
  while (at >= 0) {
    const start = bytes.lastIndexOf(NEWLINE, at) + 1;
    const end = bytes.indexOf(NEWLINE, at);
    const record = parseRecord(bytes.subarray(start, end < 0 ? bytes.length : end));
    if (record) yield record;
    at = start > 0 ? bytes.lastIndexOf(needle, start - 1) : -1;
  }
}

export function lastRecord(bytes: Buffer, needle: string, accept: (record: Fields) => boolean): Fields | undefined {
  for (const record of recordsFromEnd(bytes, needle)) if (accept(record)) return record;
  return undefined;
}
