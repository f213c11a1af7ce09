import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { parseDuration } from '../../shared/duration';
import { AgentwtError, messageOf } from '../../shared/errors';
import type { WorktreeRecord } from '../../shared/records';
import { lstatIfPresent, readTextIfPresent } from '../system/files';

export const RECORD_FILE = 'agentwt-worktree.json';
const FILES = { agentwt: RECORD_FILE, meta: 'meta-worktree.json' } as const;
const VERSION = 1;

/** What a record's file holds, apart from its version. */
export type StoredRecord = Omit<WorktreeRecord, 'made_by' | 'expires_at'>;

/** An error is why a record that is there cannot be used. */
export type RecordReading = WorktreeRecord | Error | undefined;

export interface RecordOptions {
  ttl?: string;
  ephemeral: boolean;
  meta?: Record<string, string>;
}

const isText = (value: unknown): boolean => typeof value === 'string';
const isMap = (value: unknown): value is object => typeof value === 'object' && !!value && !Array.isArray(value);

// Checked by hand, because every status reads records and must not load a schema for them.
const FIELDS: Record<keyof StoredRecord, (value: unknown) => boolean> = {
  set: (value) => value === undefined || (isText(value) && isAbsolute(String(value))),
  project: isText,
  created_at: isText,
  ephemeral: (value) => value === undefined || typeof value === 'boolean',
  ttl_seconds: (value) => value === undefined || (Number.isSafeInteger(value) && Number(value) >= 0),
  custom: (value) => value === undefined || (isMap(value) && Object.values(value).every(isText)),
  from: (value) => value === undefined || isText(value),
};

function parseRecord(text: string, maker: WorktreeRecord['made_by']): WorktreeRecord {
  const content = JSON.parse(text) as Record<string, unknown>;
  if (!isMap(content)) throw new Error('it is not a JSON object');
  if (maker === 'agentwt' && content.version !== VERSION) throw new Error('this release does not know its version');
  if (maker === 'meta' && !isText(content.set)) throw new Error('it names no set');
  const fields = Object.entries(FIELDS).map(([name, isValid]) => {
    if (!isValid(content[name] ?? undefined)) throw new Error(`its ${name} is missing or of the wrong kind`);
    return [name, content[name] ?? undefined];
  });
  const stored = Object.fromEntries(fields) as StoredRecord;
  // A date that cannot be read never expires.
  const dated = /^\d{4}-\d\d-\d\dT/i.test(stored.created_at) ? Date.parse(stored.created_at) : NaN;
  const expiry = new Date(dated + (stored.ttl_seconds ?? NaN) * 1000);
  return {
    made_by: maker,
    ...stored,
    ephemeral: stored.ephemeral ?? false,
    expires_at: Number.isNaN(expiry.getTime()) ? undefined : expiry.toISOString(),
  };
}

/** Our record in an admin dir, or else meta's. */
export function readRecord(adminDir: string): RecordReading {
  for (const maker of ['agentwt', 'meta'] as const) {
    const file = join(adminDir, FILES[maker]);
    try {
      if (lstatIfPresent(file)) return parseRecord(readTextIfPresent(file) ?? '', maker);
    } catch (error) {
      return new Error(`Cannot read the record ${file}: ${messageOf(error)}`);
    }
  }
  return undefined;
}

export function usable(reading: RecordReading): WorktreeRecord | undefined {
  return reading instanceof Error ? undefined : reading;
}

export function storedPart({ made_by: _maker, expires_at: _expiry, ...stored }: WorktreeRecord): StoredRecord {
  return stored;
}

/** Equal for the members of one set, whose branches may each come from a different trunk. */
export function identityOf({ set, project, created_at, ephemeral, ttl_seconds, custom = {} }: StoredRecord): string {
  return JSON.stringify([set, project, created_at, ephemeral, ttl_seconds, Object.entries(custom).sort()]);
}

/** By a rename, and with the repository's own permissions, as others may share it. */
export function writeRecord(adminDir: string, record: StoredRecord): void {
  const file = join(adminDir, RECORD_FILE);
  const draft = `${file}.new`;
  try {
    writeFileSync(draft, `${JSON.stringify({ version: VERSION, ...record }, null, 2)}\n`);
    renameSync(draft, file);
  } catch (error) {
    if (lstatIfPresent(draft)?.isFile()) rmSync(draft);
    const remedy = 'Free some space there, or correct its permissions.';
    throw new AgentwtError('record_unwritable', `Cannot write the record ${file}: ${messageOf(error)}.`, remedy);
  }
}

export function newRecord(project: string, { ttl, ephemeral, meta }: RecordOptions, set?: string): StoredRecord {
  const seconds = ttl === undefined ? undefined : parseDuration(ttl);
  if (ttl !== undefined && seconds === undefined) {
    const remedy = 'Give a number and a unit, such as 90s, 30m, 2h or 7d.';
    throw new AgentwtError('invalid_input', `${JSON.stringify(ttl)} is not a time to live.`, remedy);
  }
  const custom = meta && Object.keys(meta).length > 0 ? meta : undefined;
  return { set, project, created_at: new Date().toISOString(), ephemeral, ttl_seconds: seconds, custom };
}
