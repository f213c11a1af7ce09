import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changeSettings } from '../../main/settings/store';
import { collectGarbage, expectSound, landed, landedScene, stateOf } from '../archive/scene';
import { startProcess } from '../support/agents';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { operate, plan, refusalCodes, succeed } from '../support/operate';
import { makeRepo } from '../support/repo';

const ticks = ({ plan: { items } }) => Object.fromEntries(items.map(({ label, selected }) => [label, selected]));
const branchesOf = (repo) => repo.git('branch', '--format=%(refname:short)').split('\n');

function landedBranch(repo, name) {
  repo.git('worktree', 'remove', landed(repo, name).path);
}

test('takes what has landed and is clean, lists the doubtful unticked, and is undone as a whole', async () => {
  const { repo, cart } = landedScene();
  const tax = landed(repo, 'tax').write({ '.env': 'KEY=1\n' });
  landed(repo, 'edited').write({ 'next-task.txt': '' });
  landed(repo, 'pooled', { path: join(repo.path, '.claude/worktrees/pooled') });
  repo.write({ '.git/info/exclude': '.claude/\n' }).git('rm', '-rq', '--cached', '--ignore-unmatch', '.claude');
  const hidden = landed(repo, 'hidden');
  hidden.git('update-index', '--skip-worktree', 'a.txt');
  hidden.write({ 'a.txt': 'hidden\n' });
  repo.worktree('idle');
  repo.worktree('pending').commit({ 'p.txt': 'p\n' });
  for (const name of ['local', 'pushed', 'gone']) landedBranch(repo, name);
  repo.git('remote', 'add', 'origin', makeRepo(null, { name: 'remote', init: ['--bare'] }).path);
  repo.git('push', '-qu', 'origin', 'pushed', 'gone');
  repo.git('push', '-q', 'origin', ':gone');
  const before = [branchesOf(repo), stateOf(cart), stateOf(tax)];

  const report = await succeed(repo, 'clean');
  expect(ticks(report)).toEqual({
    cart: true,
    tax: true,
    pooled: false,
    hidden: false,
    local: true,
    gone: true,
    pushed: false,
  });
  expect(report.plan.items[0]).toMatchObject({
    group: 'Worktrees',
    summary: expect.stringMatching(/single commit \w{7}/),
  });
  expect(report.plan.items.at(-1).group).toBe('Branches without a worktree');
  expect(report.plan.notes[0]).toMatch(/edited has landed, but stays.*uncommitted/);
  expect(branchesOf(repo)).toEqual(['edited', 'hidden', 'idle', 'main', 'pending', 'pooled', 'pushed']);

  collectGarbage(repo);
  expect((await succeed(repo, 'undo')).results).toHaveLength(4);
  expect([branchesOf(repo), stateOf(cart), stateOf(tax)]).toEqual(before);
  expect(repo.git('config', 'branch.gone.remote')).toBe('origin');
  expectSound(repo);

  expect(ticks(await succeed(repo, 'clean', { targets: ['pooled', 'pushed', 'idle'] }))).toEqual({
    pooled: true,
    pushed: true,
    idle: true,
  });
});

test('an item can be unticked', async () => {
  const { repo, cart } = landedScene();
  const tax = landed(repo, 'tax');
  const { items } = (await plan(repo, 'clean')).plan;
  expect(
    await plan(repo, 'clean', { confirm: [items.find(({ label }) => label === 'tax').fingerprint] }),
  ).toMatchObject({ ok: true });
  expect([cart, tax].map(({ path }) => existsSync(path))).toEqual([true, false]);
});

test('naming a row never takes it unless it is in a landing branch and clean', async () => {
  const { repo, cart } = landedScene();
  cart.write({ 'new.txt': '' });
  const feature = repo.worktree('feature');
  repo.worktree('claude/part', { from: 'feature' }).commit({ 'part.txt': 'part\n' });
  feature.squash('claude/part');
  expect((await plan(repo, 'remove', { targets: ['claude/part'] })).ok).toBe(true);
  const report = await operate(repo, 'clean', { targets: ['cart', 'claude/part', 'main'] });
  expect(refusalCodes(report)).toEqual(expect.arrayContaining(['uncommitted', 'not_landed', 'primary']));
  expect(report.results.map(({ outcome }) => outcome)).toEqual(['refused', 'refused', 'refused']);
});

test('a held row is left out, unless holders are ignored', async () => {
  const { repo, cart } = landedScene();
  await startProcess(cart.path);
  expect(ticks(await plan(repo, 'clean'))).toEqual({});
  expect(ticks(await succeed(repo, 'clean', { ignore_holders: true }))).toEqual({ cart: true });
});

test('across repositories it is one operation, which a lost repository does not stop', async () => {
  const repos = ['shop', 'api'].map((name) => landedScene({ name }).repo);
  for (const repo of repos) landedBranch(repo, 'old');
  const paths = [...repos.map(({ path }) => path), join(sandbox(), 'lost')];
  await changeSettings(() => ({ repositories: paths.map((path) => ({ path })) }));
  const outside = { path: sandbox() };

  const report = await succeed(outside, 'clean', { all: true });
  expect(new Set(report.results.map(({ id }) => id)).size).toBe(4);
  expect(report.plan.notes[0]).toContain('lost is left out');
  expect((await call(repos[0], 'archive_list')).entries).toHaveLength(2);
  await succeed(repos[1], 'undo');
  for (const repo of repos) expect(branchesOf(repo)).toEqual(['cart', 'main', 'old']);
});
