import { renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, rowOf } from '../support/call';
import { checkOrder } from '../support/order-oracle';
import { lines, makeRepo } from '../support/repo';

test('links to different places conflict', async () => {
  const repo = makeRepo();
  for (const name of ['x', 'y']) symlinkSync(name, join(repo.worktree(name).path, 'link'));

  const status = await call(repo, 'status');
  expect(rowOf(status, 'x').order?.conflicts_with).toMatchObject([{ paths: ['link'], uncommitted: true }]);
});

test('a submodule that two rows move is undetermined, and holds the second back', async () => {
  const repo = makeRepo();
  const pin = (checkout, digit: string) => {
    checkout.git('update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},library`);
    checkout.git('commit', '-q', '-m', 'Pin the library');
  };
  pin(repo, '1');
  repo.git('checkout', '--', 'library');
  pin(repo.worktree('x'), '2');
  pin(repo.worktree('y'), '3');

  const status = await call(repo, 'status');
  expect(rowOf(status, 'x').order).toMatchObject({
    conflicts_with: [],
    undetermined: [{ paths: ['library'], cause: 'submodule' }],
  });
  expect(status.train?.steps).toMatchObject([{ outcome: 'lands' }, { outcome: 'blocked', undetermined: true }]);
});

test.runIf(process.platform === 'linux')(
  'a name with a newline that is not UTF-8 conflicts like any other',
  async () => {
    const repo = makeRepo();
    for (const name of ['x', 'y'])
      writeFileSync(Buffer.concat([Buffer.from(`${repo.worktree(name).path}/odd\n`), Buffer.from([0xff])]), name);

    const status = await call(repo, 'status');
    expect(rowOf(status, 'x').order?.conflicts_with).toMatchObject([{ paths: ['odd\n\ufffd'] }]);
  },
);

test('a missing object spares the rows in other files, and is not remembered once it is back', async () => {
  const repo = makeRepo({ f: lines(), g: lines() });
  for (const name of ['f1', 'f2', 'g1', 'g2']) repo.worktree(name).commit({ [name[0]]: lines({ 3: name }) });
  const blob = repo.head('f2:f');
  const file = join(repo.path, '.git', 'objects', blob.slice(0, 2), blob.slice(2));

  renameSync(file, `${file}-away`);
  const damaged = await call(repo, 'status');
  expect(damaged.findings.join()).toContain(blob);
  expect(rowOf(damaged, 'g1').order?.conflicts_with).toMatchObject([{ paths: ['g'] }]);

  renameSync(`${file}-away`, file);
  expect(checkOrder(await call(repo, 'status'))).toMatchObject({ faults: [], conflicts: 4 });
});
