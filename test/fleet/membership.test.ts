import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { Checkout, makeRepo } from '../support/repo';

const here = () => new Checkout(sandbox());
const phases = async () => (await call(here(), 'fleet')).repositories.map(({ name, phase }) => `${name} ${phase}`);

test('a repository is watched once, by any of its folders, files or links', async () => {
  const repo = makeRepo({ 'src/a.txt': '' });
  symlinkSync(repo.path, join(sandbox(), 'link'));
  for (const path of ['shop/src', 'shop/src/a.txt', repo.worktree('cart').path, 'link']) {
    expect(await call(here(), 'add_repository', { path })).toEqual({ name: 'shop', path: repo.path });
  }
  expect(await phases()).toEqual(['shop complete']);
  await expect(call(here(), 'add_repository', { path: '.' })).rejects.toMatchObject({ code: 'not_a_repository' });
});

test('a repository that is gone fails alone, and can be forgotten', async () => {
  const [shop, api] = [makeRepo(), makeRepo(undefined, { name: 'api' })];
  for (const { path } of [shop, api]) await call(here(), 'add_repository', { path });
  rmSync(shop.path, { recursive: true });
  expect(await phases()).toEqual(['shop failed', 'api complete']);
  await call(here(), 'forget_repository', { path: 'shop' });
  expect(await phases()).toEqual(['api complete']);
  await expect(call(here(), 'forget_repository', { path: 'shop' })).rejects.toMatchObject({ code: 'not_found' });
});

test('a scan finds each repository once, adds none, and names what it cannot read', async () => {
  const shop = makeRepo(undefined, { name: 'code/shop' });
  shop.worktree('cart');
  makeRepo(undefined, { name: 'code/node_modules/vendored' });
  makeRepo(null, { name: 'code/team/bare.git', init: ['--bare'] });
  here().write({ 'code/broken/.git': 'gitdir: /nowhere\n' });
  await call(shop, 'add_repository', { path: '.' });

  const { repositories, findings } = await call(here(), 'scan_folder', { path: 'code' });
  expect(repositories).toMatchObject([
    { name: 'shop', worktrees: 2, watched: true },
    { name: 'bare.git', worktrees: 0, watched: false },
  ]);
  expect(findings).toEqual([expect.stringContaining('broken')]);
  expect(await phases()).toEqual(['shop complete']);
});
