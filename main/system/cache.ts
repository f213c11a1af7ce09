import { createHash } from 'node:crypto';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dataPath } from './data-folder';
import { listFolder, lstatIfPresent, makePrivateFolder } from './files';

// Raise it when the meaning of any cached value changes.
const CACHE_VERSION = 4;
const UNUSED_FOR_MS = 30 * 24 * 3600 * 1000;
// Of text, for all scopes together. The tables of the latest reading stay whatever their size.
const MOST_HELD_IN_MEMORY = 6 * 2 ** 20;

export function digest(...parts: unknown[]): string {
  return createHash('sha1').update(JSON.stringify(parts)).digest('hex');
}

/** Remembers JSON values under keys that hold no tab or newline. Unknown results never belong in one. */
export interface CacheTable<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): void;
}

/** A file of `key<tab>json` lines under a checksum, least recently used first. Values are parsed only when asked for. */
class StoredTable implements CacheTable<unknown> {
  size = 0;
  private readonly entries = new Map<string, string>();
  private changed = false;

  constructor(
    private readonly file: string,
    private readonly sizeLimit: number,
  ) {
    for (const line of this.readLines()) {
      const tab = line.indexOf('\t');
      this.put(line.slice(0, tab), line.slice(tab + 1));
    }
  }

  get(key: string): unknown {
    const text = this.entries.get(key);
    if (text === undefined) return undefined;
    this.put(key, text);
    return JSON.parse(text);
  }

  set(key: string, value: unknown): void {
    const text = JSON.stringify(value);
    if (text.length > this.sizeLimit / 4) return;
    this.changed ||= text !== this.entries.get(key);
    this.put(key, text);
  }

  save(): void {
    if (!this.changed) return;
    this.changed = false;
    const body = Array.from(this.entries, ([key, text]) => `${key}\t${text}\n`).join('');
    const draft = `${this.file}.${process.pid}`;
    try {
      if (!lstatIfPresent(this.file)) prepareFolder(dirname(this.file));
      writeFileSync(draft, `${checksum(body)}\n${body}`, { mode: 0o600 });
      renameSync(draft, this.file);
    } catch {
      // A cache that cannot be written only costs time.
    }
  }

  private put(key: string, text: string): void {
    this.drop(key);
    // A key that was cut from git's output would keep all of that output alive, so it is copied.
    this.entries.set(Buffer.from(key).toString(), text);
    this.size += key.length + text.length;
    while (this.size > this.sizeLimit) this.drop(this.entries.keys().next().value!);
  }

  private drop(key: string): void {
    const text = this.entries.get(key);
    if (text !== undefined) this.size -= key.length + text.length;
    this.entries.delete(key);
  }

  private readLines(): string[] {
    try {
      const text = readFileSync(this.file, 'utf8');
      const body = text.slice(text.indexOf('\n') + 1);
      return text.startsWith(checksum(body)) ? body.split('\n').slice(0, -1) : [];
    } catch {
      return [];
    }
  }
}

function checksum(body: string): string {
  return createHash('sha1').update(body).digest('hex');
}

function prepareFolder(folder: string): void {
  makePrivateFolder(folder);
  for (const name of listFolder(folder)) {
    const writtenAt = lstatIfPresent(join(folder, name))?.mtimeMs ?? Date.now();
    if (Date.now() - writtenAt > UNUSED_FOR_MS) rmSync(join(folder, name), { force: true });
  }
}

const tablesInMemory = new Map<string, StoredTable>();

/** The disposable results of one scope, such as a repository under one git version. */
export class Cache {
  private readonly opened = new Map<string, StoredTable>();
  private readonly scope: string;

  constructor(
    scope: unknown[],
    private readonly enabled = true,
  ) {
    this.scope = digest(CACHE_VERSION, ...scope);
  }

  /** The table's file is read at its first use. Past `megabytes`, the least recently used entries go. */
  table<Value>(name: string, megabytes = 4): CacheTable<Value> {
    if (!this.enabled) return { get: () => undefined, set: () => {} };
    const stored = (): StoredTable => this.opened.get(name) ?? this.open(name, megabytes);
    return { get: (key) => stored().get(key) as Value | undefined, set: (key, value) => stored().set(key, value) };
  }

  save(): void {
    const own = new Set(this.opened.values());
    for (const table of own) table.save();
    let held = [...tablesInMemory.values()].reduce((sum, { size }) => sum + size, 0);
    for (const [file, table] of tablesInMemory) {
      if (held <= MOST_HELD_IN_MEMORY) break;
      if (!own.has(table) && tablesInMemory.delete(file)) held -= table.size;
    }
  }

  private open(name: string, megabytes: number): StoredTable {
    const file = dataPath('cache', 'tables', `${this.scope}-${name}`);
    const table = tablesInMemory.get(file) ?? new StoredTable(file, megabytes * 2 ** 20);
    tablesInMemory.delete(file);
    tablesInMemory.set(file, table);
    this.opened.set(name, table);
    return table;
  }
}
