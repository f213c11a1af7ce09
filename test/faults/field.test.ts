// Faults that users of other worktree tools have met, and that no feature's own tests cover.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeLocator } from '../../main/holders/scene';
import { dataPath } from '../../main/system/data-folder';
import { deleteFolder } from '../../main/system/delete-folder';
import { measureFolder } from '../../main/system/measure';
import { landedScene } from '../archive/scene';
import { call, rowOf } from '../support/call';
import { countGit } from '../support/count-git';
import { sandbox } from '../support/isolate';
import { operate, refusalCodes, succeed } from '../support/operate';
import { Checkout, describeFolder, makeRepo } from '../support/repo';

test('a nested worktree that has lost its .git file never acts for the checkout around it', async () => {
  const repo = makeRepo({ 'a.txt': 'a\n', '.gitignore': 'trees/\n' });
  const inner = repo.worktree('inner', { path: join(repo.path, 'trees/inner') });
  inner.commit({ 'inner.txt': '' });
  repo.commit({ 'later.txt': '' });
  repo.write({ 'a.txt': 'edited\n' });
  inner.write({ '.git': null });
  const state = () => [repo.git('for-each-ref'), repo.git('status', '-sb'), describeFolder(inner.path)];
  const before = state();
  expect(rowOf(await call(repo, 'status'), 'inner').dirty).toBeNull();
  expect((await operate(repo, 'sync', { target: 'inner' })).ok).toBe(false);
  expect((await operate(repo, 'merge', { target: 'main', into: 'inner' })).ok).toBe(false);
  expect((await operate(repo, 'remove', { targets: ['inner'], force: true })).ok).toBe(false);
  expect(state()).toEqual(before);
});

test("another agent's stash outlasts a sync, a removal and its undo", async () => {
  const { repo, cart } = landedScene();
  const tax = repo.worktree('tax', { from: 'HEAD^' });
  tax.commit({ 'tax.txt': '' });
  repo.write({ 'a.txt': 'stashed\n' }).git('stash');
  const stashes = () => repo.git('stash', 'list', '--format=%H');
  const before = stashes();
  await succeed(repo, 'sync', { target: 'tax' });
  cart.write({ 'a.txt': 'edited\n' });
  await succeed(repo, 'remove', { targets: ['cart'], force: true });
  expect(stashes()).toBe(before);
  await succeed(repo, 'undo');
  expect([stashes(), cart.read('a.txt')]).toEqual([before, 'edited\n']);
});

test('status leaves git its untracked cache, and lists every file only where there is a new folder', async () => {
  const repo = makeRepo();
  const cart = repo.worktree('cart').write({ 'new.txt': '' });
  const git = countGit();
  const fullListings = async () => {
    await call(repo, 'status', { order: false });
    return git.take().filter((args) => /ls-files --others|-uall|untracked-files=all/.test(args));
  };
  expect(await fullListings()).toEqual([]);
  cart.write({ 'new/a.txt': '' });
  expect(await fullListings()).toHaveLength(1);
});

test('a hundred branches a thousand commits behind are judged by a handful of processes', async () => {
  const repo = makeRepo(null);
  const commit = (branch, n, file, from = '') =>
    `commit refs/heads/${branch}\nmark :${n}\ncommitter T <t@example.invalid> ${1e9 + n} +0000\ndata 0\n${from}` +
    `M 100644 inline ${file}\ndata <<END\n${file} ${n}\nEND\n`;
  const trunk = Array.from({ length: 1001 }, (_, n) => commit('main', n + 1, `file-${n % 50}`));
  const old = Array.from({ length: 100 }, (_, n) => commit(`old-${n}`, 2000 + n, `old-${n}`, 'from :1\n'));
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.path, input: [...trunk, ...old].join('') });
  repo.git('reset', '-q', '--hard');
  repo.squash('old-7');
  const git = countGit();
  const { rows } = await call(repo, 'status');
  const inState = (state) => rows.filter(({ verdicts }) => verdicts.state === state).map(({ label }) => label);
  expect([inState('integrated'), inState('pending').length]).toEqual([['old-7'], 99]);
  expect(git.take().length).toBeLessThan(30);
});

// On Windows the link is a junction, and elsewhere a symbolic link.
test('a path longer than the system allows leaves no half-removed worktree', async () => {
  const { repo, cart } = landedScene();
  const name = 'x'.repeat(200);
  const nest = `mkdir vendor; for n in $(seq 22); do mkdir up; mv vendor up/${name}; mv up vendor; done`;
  execFileSync('sh', ['-ec', nest], { cwd: cart.path });
  expect(refusalCodes(await operate(repo, 'remove', { targets: ['cart'] }))).toEqual(['contents_unknown']);
  await succeed(repo, 'remove', { targets: ['cart'], force: true });
  expect([existsSync(cart.path), repo.git('worktree', 'list').includes('[cart]')]).toEqual([false, false]);
  await succeed(repo, 'undo');
  expect(execFileSync('find', ['vendor', '-mindepth', '22'], { cwd: cart.path }).length).toBeGreaterThan(4096);
  await succeed(repo, 'remove', { targets: ['cart'], force: true });
  expect((await call(repo, 'archive_list')).entries).toHaveLength(1);
  await succeed(repo, 'archive_purge', { ids: ['cart'] });
  expect(readdirSync(dataPath('archive'))).toEqual([]);
});

test('sizing and deleting never go through a junction', async () => {
  const outside = new Checkout(join(sandbox(), 'outside')).write({ 'big.bin': Buffer.alloc(1 << 20, 1) });
  const [folder, before] = [join(sandbox(), 'tree'), describeFolder(outside.path)];
  mkdirSync(folder);
  for (const link of [join(folder, 'link'), `${folder}-link`]) symlinkSync(outside.path, link, 'junction');
  expect((await measureFolder(folder)).bytes).toBeLessThan(1 << 19);
  for (const path of [folder, `${folder}-link`]) await deleteFolder(path);
  expect([existsSync(folder), existsSync(`${folder}-link`), describeFolder(outside.path)]).toEqual([
    false,
    false,
    before,
  ]);
});

test('two folders that differ only in letter case are one only where the file system says so', async () => {
  const cart = { path: join(sandbox(), 'cart') };
  mkdirSync(cart.path);
  symlinkSync(sandbox(), join(sandbox(), 'tmp'));
  const { byAnyPath } = makeLocator([cart]);
  expect(byAnyPath(join(sandbox(), 'tmp/cart/src'))).toBe(cart);
  expect(byAnyPath(join(sandbox(), 'CART'))).toBe(existsSync(join(sandbox(), 'CART')) ? cart : undefined);
});
