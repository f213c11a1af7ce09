import { statSync, symlinkSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Workbench } from '../../main/history/workbench';
import { readChanges } from '../../main/inventory/changes';
import { readInventory } from '../../main/inventory/inventory';
import { takeSnapshot } from '../../main/order/snapshots';
import { call, rowOf } from '../support/call';
import { selectNewGit } from '../support/new-git';
import { Checkout, lines, makeRepo } from '../support/repo';

async function snapshotOf(work) {
  const { repo, current } = await readInventory(work.path);
  const changes = (await readChanges(repo, [current!])).get(work.path);
  const bench = new Workbench(repo, false);
  const { tree, state } = await takeSnapshot(bench, current as never, changes as never, { noise: ['.idea/'] });
  const store = new Checkout(bench.store.folder);
  const names = store.git('ls-tree', '-r', '--name-only', tree).split('\n');
  const read = Object.fromEntries(names.map((name) => [name, store.tryGit('show', `${tree}:${name}`)]));
  await bench.close();
  return { tree, state, files: read };
}

const start = (init = []) =>
  makeRepo({ a: 'a\n', 'd/b': 'b\n', 'e/c': 'c\n', '.gitignore': 'ignored\n' }, { init }).worktree('x');

test.for([
  ['a file that became a folder', (work) => work.write({ a: null }).write({ 'a/inner': 'i\n' })],
  ['a folder that became a link', (work) => symlinkSync('e', join(work.write({ d: null }).path, 'd'))],
  ['a file added by intent', (work) => work.write({ n: 'n\n' }).git('add', '-N', 'n')],
  ['an ignored file added by force', (work) => work.write({ ignored: 'i\n' }).git('add', '-f', 'ignored')],
  ['a split index', (work) => work.write({ a: 'new\n' }).git('update-index', '--split-index')],
  [
    'CRLF that git converts',
    (work) => {
      work.git('config', 'core.safecrlf', 'warn');
      work.write({ '.gitattributes': '* text=auto\n', a: 'one\r\ntwo\n' });
    },
  ],
  [
    'a new file outside a sparse cone',
    (work) => {
      work.git('sparse-checkout', 'set', '--sparse-index', 'd');
      work.write({ 'f/new': 'n\n', 'd/b': 'new\n' });
    },
  ],
] as const)('a snapshot equals `git add -A`: %s', async ([, change]) => {
  const work = start();
  change(work);
  const { tree } = await snapshotOf(work);
  work.git('add', '-A', '--sparse');
  expect(tree).toBe(work.git('write-tree'));
});

test('a snapshot works with reftable', async (context) => {
  selectNewGit(context);
  const work = start(['--ref-format=reftable'] as never).write({ a: 'new\n' });
  expect((await snapshotOf(work)).files.a).toBe('new');
});

test('edits hidden from status are in it; noise and nested repositories are not', async () => {
  const work = start();
  work.git('update-index', '--assume-unchanged', 'a');
  work.git('update-index', '--skip-worktree', 'd/b');
  work.write({ a: 'hidden\n', 'd/b': 'skipped\n', n: 'n\n', '.idea/x': '' }).git('init', '-q', 'nested');
  expect((await snapshotOf(work)).files).toEqual({
    '.gitignore': 'ignored',
    a: 'hidden',
    'd/b': 'skipped',
    'e/c': 'c',
    n: 'n',
  });
});

test('an edit of the same size, made in the instant of the last add, is seen', async () => {
  const work = start();
  const [file, index] = [join(work.path, 'a'), work.git('rev-parse', '--path-format=absolute', '--git-path', 'index')];
  work.git('config', 'core.trustctime', 'false');
  utimesSync(join(work.write({ a: '1\n' }).path, 'a'), 5000, 5000);
  work.git('add', 'a');
  work.write({ a: '2\n' });
  for (const path of [file, index]) utimesSync(path, 5000, 5000);
  expect((await snapshotOf(work)).files.a).toBe('2');
});

test('a stopped merge is labelled conflicted', async () => {
  const repo = makeRepo({ f: lines() });
  const work = repo.worktree('x');
  work.commit({ f: lines({ 3: 'x' }) });
  repo.commit({ f: lines({ 3: 'trunk' }) });
  work.tryGit('merge', 'main');
  expect((await snapshotOf(work)).state).toBe('conflicted');
});

test('a 2 GB untracked file is left out, the rest still counts, and the row says so', async () => {
  const repo = makeRepo({ f: lines() });
  repo.worktree('other').commit({ f: lines({ 3: 'other' }) });
  const work = repo.worktree('x').write({ f: lines({ 3: 'x' }), huge: '' });
  truncateSync(join(work.path, 'huge'), 2 ** 31);

  expect(Object.keys((await snapshotOf(work)).files)).toEqual(['f']);
  const status = await call(repo, 'status');
  expect(rowOf(status, 'x').order).toMatchObject({ snapshot: 'partial', conflicts_with: [{ paths: ['f'] }] });
  expect(status.findings.join()).toContain('Some uncommitted files of x were left out');
});

test('a remembered snapshot is rebuilt when a new commit needs it, and dropped when its file changes', async () => {
  const repo = makeRepo({ f: lines() });
  const work = repo.worktree('x').write({ f: lines({ 3: 'one' }) });
  const conflicts = async () => rowOf(await call(repo, 'status'), 'x').order?.conflicts_with.length;
  await setTimeout(2100);
  expect(await conflicts()).toBe(0);

  repo.worktree('other').commit({ f: lines({ 3: 'two' }) });
  expect(await conflicts()).toBe(1);

  const { atime, mtime } = statSync(join(work.path, 'f'));
  utimesSync(join(work.write({ f: lines({ 3: 'two' }) }).path, 'f'), atime, mtime);
  expect(await conflicts()).toBe(0);
});
