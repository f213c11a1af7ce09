import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callProcedure } from '../../main/procedures';
import { expectRoundTrip, landed, landedScene } from '../archive/scene';
import { startClaude, startProcess } from '../support/agents';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { operate, plan, selectedIn, succeed } from '../support/operate';
import { describeFolder, makeRepo } from '../support/repo';
import { expectRefusal, looseCommit, nestRepo } from './removal-scenes';

test('a process in it needs --ignore-holders, which --force is not', async () => {
  const { repo, cart } = landedScene();
  await startProcess(cart.path);
  expect((await expectRefusal(repo, 'cart', 'held', { force: true })).passed_by).toBe('ignore_holders');
  await succeed(repo, 'remove', { targets: ['cart'], ignore_holders: true });
});

test('a name is never matched by the end of a path', async () => {
  const { repo } = landedScene();
  repo.worktree('other', { path: join(sandbox(), 'deep/name') });
  await expect(plan(repo, 'remove', { targets: ['name'] })).rejects.toMatchObject({ code: 'not_found' });
});

test.for(
  Object.entries({
    'a commit': (cart) => cart.commit({ 'late.txt': 'late\n' }),
    'a new file': (cart) => cart.write({ 'late.txt': 'late\n' }),
    'a repository in an ignored folder': (cart) => nestRepo(cart, 'vendor/late'),
    'an agent': (cart) => startClaude(cart.path),
  }),
)('%s that comes after the confirmation stops it, even with --force', async ([, change]) => {
  const { repo, cart } = landedScene();
  const input = { targets: ['cart'], force: true, delete_branch: true };
  const confirm = selectedIn(await plan(repo, 'remove', input));
  await change(cart);
  expect(await plan(repo, 'remove', { ...input, confirm })).toMatchObject({ state: 'changed', results: [] });
  expect(existsSync(cart.path)).toBe(true);
});

test('a branch that moves after the guards is kept, and so is the remote branch', async () => {
  const { repo, cart } = landedScene();
  const remote = makeRepo(null, { name: 'remote', init: ['--bare'] });
  repo.git('remote', 'add', 'origin', remote.path);
  const tax = landed(repo, 'tax');
  repo.git('push', '-qu', 'origin', 'cart', 'tax');
  const late = looseCommit(cart, 'late');
  const emit = ({ item, state }) =>
    item === cart.path && state === 'started' && repo.git('update-ref', 'refs/heads/cart', late);
  const input = { targets: ['cart', 'tax'], delete_branch: true, confirm: ['*'] };
  const { results } = await callProcedure('remove', input, { cwd: repo.path, emit });
  expect(results).toMatchObject([
    { outcome: 'failed', message: expect.stringContaining('moved on') },
    { outcome: 'done' },
  ]);
  expect([repo.head('cart'), existsSync(tax.path)]).toEqual([late, false]);
  expect(repo.git('branch', '-a', '--format=%(refname:short)').split('\n')).toEqual([
    'cart',
    'main',
    'origin/cart',
    'origin/tax',
  ]);
  expect(remote.git('branch')).toContain('tax');
});

test('each target has its own outcome, and nothing of ours stays in the repository', async () => {
  const { repo, cart } = landedScene();
  cart.write({ 'new.txt': '' });
  const deep = landed(repo, 'a/b/c');
  const before = Object.keys(describeFolder(repo.path));
  const report = await operate(deep, 'remove', { targets: ['cart', '.'], delete_branch: true });
  expect(report.results.map(({ outcome }) => outcome)).toEqual(['refused', 'done']);
  expect(existsSync(join(`${repo.path}-wt`, 'a'))).toBe(false);
  expect(before).toEqual(
    expect.arrayContaining(Object.keys(describeFolder(repo.path)).filter((path) => !path.endsWith('packed-refs'))),
  );
  expect((await call(repo, 'archive_list')).entries).toHaveLength(1);
});

test('a branch without a worktree goes only with --delete-branch, whatever its name', async () => {
  const { repo } = landedScene();
  repo.git('update-ref', 'refs/heads/-sours', 'cart');
  repo.git('tag', 'cart', 'main');
  expect((await expectRefusal(repo, '-sours', 'only_a_branch')).passed_by).toBe('delete_branch');
  await succeed(repo, 'remove', { targets: ['-sours', 'cart'], delete_branch: true });
  expect(repo.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main\nrefs/tags/cart');
  await succeed(repo, 'undo');
  expect(repo.head('refs/heads/-sours')).toBe(repo.head('refs/heads/cart'));
});

test('a worktree before its first commit, with a staged file', async () => {
  const { repo, cart } = landedScene();
  cart.git('checkout', '-q', '--orphan', 'fresh');
  cart.write({ 'first.txt': 'first\n' }).git('add', 'first.txt');
  await expectRoundTrip(repo, cart, { force: true });
  expect(cart.git('show', ':first.txt')).toBe('first');
});
