import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Cache } from '../../main/system/cache';
import { dataPath } from '../../main/system/data-folder';
import { oddText, runs, withBrokenBytes } from './fuzz';

const filesOf = () => readdirSync(dataPath('cache', 'tables')).map((name) => join(dataPath('cache', 'tables'), name));

function store(scope: string, entries: Record<string, unknown>, megabytes?: number) {
  const cache = new Cache([scope]);
  for (const [key, value] of Object.entries(entries)) cache.table('t', megabytes).set(key, value);
  cache.save();
}

/** A table larger than the memory's budget pushes all others out, so that they are read from their files again. */
function forgetInMemory() {
  const cache = new Cache(['large']);
  cache.table('t', 64).set('large', 'x'.repeat(7 * 2 ** 20));
  cache.save();
}

test('a table gives back any value, and a damaged one gives that or nothing', () => {
  const values = Object.fromEntries(
    fc.sample(oddText, { seed: 1, numRuns: 20 }).map((text, i) => [`key ${i}`, [text]]),
  );
  store('shop', values);
  const [file] = filesOf();
  const read = () => {
    forgetInMemory();
    const table = new Cache(['shop']).table('t');
    return Object.keys(values).flatMap((key) => table.get(key) ?? []);
  };
  expect(read()).toEqual(Object.values(values).flat());

  const property = fc.property(withBrokenBytes(readFileSync(file, 'utf8')), (bytes) => {
    writeFileSync(file, bytes);
    expect([[], Object.values(values).flat()]).toContainEqual(read());
  });
  fc.assert(property, runs(20));
  rmSync(file);
  expect(read()).toEqual([]);
}, 600_000);

test('past its size, a table drops the entries that were used longest ago', () => {
  store('shop', Object.fromEntries([...'abcde'].map((key) => [key, 'x'.repeat(220_000)])), 1);
  const table = new Cache(['shop']).table('t', 1);
  expect([...'abcde'].filter((key) => table.get(key))).toEqual([...'bcde']);
});

test('a new table clears those that were not written for 30 days', () => {
  for (const scope of ['older', 'newer']) store(scope, { key: scope });
  const files = filesOf();
  for (const [i, days] of [30.1, 29.9].entries()) utimesSync(files[i], 0, Date.now() / 1000 - days * 86_400);
  store('new', { key: 1 });
  expect(files.map((file) => existsSync(file))).toEqual([false, true]);
});
