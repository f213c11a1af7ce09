import { expect, test, vi } from 'vitest';
import { Rereader } from '../../main/fleet/rereader';

function manual() {
  const reads = [];
  const rereader = new Rereader((signal) => new Promise((end) => reads.push({ signal, end })));
  const read = (number: number) => vi.waitUntil(() => reads[number], { timeout: 10_000, interval: 5 });
  return { rereader, reads, read };
}

test('changes coalesce, cancel the reading that they supersede, and cannot cancel the next', async () => {
  const { rereader, reads, read } = manual();
  rereader.soon();
  rereader.soon();
  const first = await read(0);
  rereader.soon();
  expect([first.signal.aborted, reads.length]).toEqual([true, 1]);

  first.end();
  const second = await read(1);
  rereader.soon();
  expect(second.signal.aborted).toBe(false);
  second.end();
  (await read(2)).end();
  await rereader.stop();
  expect(reads).toHaveLength(3);
});

test('`now` waits for a reading that began after it', async () => {
  const { rereader, read } = manual();
  const done = vi.fn();
  rereader.soon();
  const older = await read(0);
  const waited = rereader.now().then(done);
  older.end();
  const newer = await read(1);
  expect(older.signal.aborted).toBe(true);
  expect(done).not.toHaveBeenCalled();
  newer.end();
  await waited;
});
