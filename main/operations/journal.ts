import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, renameSync } from 'node:fs';
import { open } from 'node:fs/promises';
import * as z from 'zod';
import { AgentwtError } from '../../shared/errors';
import { type ItemResult, itemResult } from '../../shared/operations';
import { dataPath } from '../system/data-folder';
import { listFolder, makePrivateFolder, readTextIfPresent } from '../system/files';
import type { DoneStep } from './operation';

// Each operation appends JSON lines to a file of its own, which stays in `pending/` until every step is settled.

const VERSION = 1;
const SUFFIX = '.jsonl';

const headingSchema = z.object({
  operation: z.string(),
  title: z.string(),
  locks: z.array(z.string()),
  undoes: z.string().optional(),
});
export type Heading = z.infer<typeof headingSchema>;

export interface JournalStep extends DoneStep<unknown> {
  kind: string;
  state: 'begun' | 'done' | 'rolled_back';
  /** The numbers of the steps that it reverses, in the entry that the heading names. */
  undoes?: number[];
}

/** A later line about a step holds only what has changed. */
const stepSchema = z.object({
  number: z.int(),
  items: z.array(z.object({ id: z.string(), label: z.string() })).optional(),
  intent: z.unknown().optional(),
  kind: z.string().optional(),
  state: z.enum(['begun', 'done', 'rolled_back']).optional(),
  undoes: z.array(z.int()).optional(),
});

const lineSchema = z.union([
  z.object({ heading: headingSchema.extend({ version: z.int(), started_at: z.string() }) }),
  z.object({ step: stepSchema }),
  z.object({ result: itemResult }),
  z.object({ recovered_at: z.string() }),
]);
type Line = z.infer<typeof lineSchema>;

export interface Entry extends Heading {
  id: string;
  startedAt: string;
  pending: boolean;
  recovered: boolean;
  steps: JournalStep[];
  results: ItemResult[];
}

function pathOf(id: string, pending: boolean): string {
  return dataPath('journal', pending ? 'pending' : '', id + SUFFIX);
}

function idsIn(folder: string): string[] {
  return listFolder(folder).flatMap((name) => (name.endsWith(SUFFIX) ? [name.slice(0, -SUFFIX.length)] : []));
}

/** Newest first. */
export function pendingIds(): string[] {
  return idsIn(dataPath('journal', 'pending')).sort().reverse();
}

/** Newest first. */
export function journalIds(): string[] {
  return [...new Set([...pendingIds(), ...idsIn(dataPath('journal'))])].sort().reverse();
}

export function append(id: string, line: Line): void {
  const pending = !existsSync(pathOf(id, false));
  // The newline comes first, so that a line that was cut short never swallows the next.
  appendFileSync(pathOf(id, pending), `\n${JSON.stringify(line)}`, { mode: 0o600 });
}

/** Returns once what was appended would survive a power cut. */
export async function flush(id: string): Promise<void> {
  const file = await open(pathOf(id, true), 'r+');
  await file.datasync().finally(() => file.close());
}

export function openEntry(heading: Heading): string {
  const now = new Date().toISOString();
  const id = `${now.replace(/[-:.Z]/g, '').replace('T', '-')}-${randomBytes(2).toString('hex')}`;
  makePrivateFolder(dataPath('journal', 'pending'));
  append(id, { heading: { version: VERSION, started_at: now, ...heading } });
  return id;
}

export function closeEntry(id: string): void {
  renameSync(pathOf(id, true), pathOf(id, false));
}

function parseLines(text: string): Line[] {
  return text.split('\n').flatMap((line): Line[] => {
    try {
      const parsed = JSON.parse(line);
      // A newer format is refused by its version, not skipped.
      return [parsed.heading?.version > VERSION ? parsed : lineSchema.parse(parsed, { jitless: true })];
    } catch {
      // Mostly a crash or a full disk cut it short, and then nothing acted on it.
      return [];
    }
  });
}

/** Undefined if there is none, or if not even its heading was written. */
export function readEntry(id: string): Entry | undefined {
  const unfinished = readTextIfPresent(pathOf(id, true));
  const [first, ...lines] = parseLines(unfinished ?? readTextIfPresent(pathOf(id, false)) ?? '');
  if (!first || !('heading' in first)) return undefined;
  const { version, started_at: startedAt, ...heading } = first.heading;
  if (version > VERSION) {
    throw new AgentwtError('journal_too_new', `A newer Agentwt wrote the journal entry ${id}.`, 'Update Agentwt.');
  }
  const steps = new Map<number, JournalStep>();
  const results = new Map<string, ItemResult>();
  for (const line of lines) {
    if ('step' in line) steps.set(line.step.number, { ...steps.get(line.step.number)!, ...line.step });
    if ('result' in line) results.set(line.result.id, line.result);
  }
  return {
    ...heading,
    id,
    startedAt,
    pending: unfinished !== undefined,
    recovered: lines.some((line) => 'recovered_at' in line),
    steps: [...steps.values()].filter(({ kind, items, state }) => kind && items && state),
    results: [...results.values()],
  };
}
