import { expect, test } from 'vitest';
import { call, rowOf } from '../support/call';
import { sandbox } from '../support/isolate';
import { Checkout, lines, makeRepo } from '../support/repo';

const stepsOf = ({ rows, train }) =>
  train.steps.map(({ row, outcome }) => `${rows.find(({ id }) => id === row).label} ${outcome}`);

test('the row that blocks two gives way to them, and says what blocks it', async () => {
  const repo = makeRepo({ f: lines(), g: lines() });
  const wide = repo.worktree('a-wide');
  wide.commit({ f: lines({ 3: 'wide' }), g: lines({ 3: 'wide' }) });
  const first = repo.worktree('b');
  first.commit({ f: lines({ 3: 'b' }) });
  const second = repo.worktree('c').write({ g: lines({ 3: 'c' }) });
  repo.worktree('d').commit({ f: lines({ 20: 'd' }) });
  repo.worktree('idle').write({ '.DS_Store': '' });

  const status = await call(repo, 'status');

  expect(stepsOf(status)).toEqual(['b lands', 'd lands', 'c lands', 'a-wide blocked']);
  expect(rowOf(status, 'a-wide').order).toEqual({
    conflicts_with: [
      { row: first.path, paths: ['f'], kinds: ['contents'], uncommitted: false },
      { row: second.path, paths: ['g'], kinds: ['contents'], uncommitted: true },
    ],
    blocking: { row: first.path, paths: ['f', 'g'] },
  });
  expect(rowOf(status, 'c').order).toMatchObject({ train_position: 3, snapshot: 'whole' });
  expect(status.train).toMatchObject({ base: repo.head(), components: [[wide.path, first.path, second.path]] });
  expect(status.train?.contested.map(({ path, rows }) => [path, rows.length])).toEqual([
    ['f', 2],
    ['g', 2],
  ]);
});

test('a row that conflicts with the trunk stays out of the pairs', async () => {
  const repo = makeRepo({ f: lines(), g: lines() });
  repo.worktree('late').commit({ f: lines({ 3: 'late' }), g: lines({ 3: 'late' }) });
  repo.worktree('other').commit({ g: lines({ 3: 'other' }) });
  repo.commit({ f: null });

  const status = await call(repo, 'status');
  expect(rowOf(status, 'late').order).toMatchObject({
    trunk_conflict: { paths: ['f'], kinds: ['modify/delete'], uncommitted: false },
    conflicts_with: [],
  });
  expect(stepsOf(status)).toEqual(['other lands', 'late blocked']);
});

test('rows with no path in common can conflict, even with no path to name', async () => {
  const repo = makeRepo({ 'd/a': lines({ 1: 'a' }), 'd/b': 'b\n'.repeat(30) });
  repo.worktree('split').commit({ d: null, 'x/a': lines({ 1: 'a' }), 'y/b': 'b\n'.repeat(30) });
  repo.worktree('add').commit({ 'd/new': 'new\n' });
  repo.worktree('file').commit({ z: 'file\n' });
  repo.worktree('folder').commit({ 'z/inner': 'inner\n' });

  const status = await call(repo, 'status');
  expect(rowOf(status, 'split').order?.conflicts_with).toMatchObject([{ paths: [] }]);
  expect(rowOf(status, 'file').order?.conflicts_with).toMatchObject([{ kinds: ['file/directory'] }]);
  expect((await call(repo, 'conflict', { target: 'add', other: 'split' })).files).toMatchObject([
    { path: 'd', hunks: [] },
  ]);
});

test("the user's rename settings apply, and are part of what is cached", async () => {
  const repo = makeRepo({ 'd/a': lines() });
  repo.worktree('move').commit({ d: null, 'e/a': lines() });
  repo.worktree('add').commit({ 'd/new': 'new\n' });
  expect((await call(repo, 'status')).train?.components).toHaveLength(1);
  repo.git('config', 'merge.directoryRenames', 'false');
  expect((await call(repo, 'status')).train?.components).toEqual([]);
});

test('a stacked branch follows its base, and a squash can then block it', async () => {
  const repo = makeRepo({ f: lines() });
  const base = repo.worktree('z-base');
  base.commit({ f: lines({ 3: 'base' }) });
  repo.worktree('a-top', { from: 'z-base' }).commit({ f: lines({ 3: 'top' }) });
  base.commit({ more: '' });

  const merging = await call(repo, 'status');
  expect(stepsOf(merging)).toEqual(['z-base lands', 'a-top lands']);
  expect(rowOf(merging, 'a-top').order?.stacked_on).toBe(base.path);

  await call(repo, 'change_settings', { changes: { merge_method: 'squash' } });
  expect(stepsOf(await call(repo, 'status'))).toEqual(['z-base lands', 'a-top blocked']);
});

test('of a landed row, only the new edits take part', async () => {
  const repo = makeRepo({ f: lines(), g: lines() });
  const landed = repo.worktree('landed');
  landed.commit({ f: lines({ 3: 'landed' }) });
  repo.squash('landed');
  repo.commit({ f: lines({ 3: 'rewritten' }) });
  repo.worktree('other').commit({ f: lines({ 3: 'other' }), g: lines({ 9: 'other' }) });
  landed.write({ g: lines({ 9: 'next task' }) });

  const { order } = rowOf(await call(repo, 'status'), 'landed');
  expect(order?.trunk_conflict).toBeUndefined();
  expect(order?.conflicts_with).toMatchObject([{ paths: ['g'], uncommitted: true }]);
});

test('the train starts from the upstream when the trunk is behind, and says when they have diverged', async () => {
  const origin = makeRepo({ f: lines() }, { name: 'origin' });
  origin.git('clone', '-q', origin.path, `${sandbox()}/shop`);
  const repo = new Checkout(`${sandbox()}/shop`);
  repo.worktree('x').commit({ f: lines({ 3: 'x' }) });
  const fresher = origin.commit({ f: lines({ 3: 'upstream' }) });
  repo.git('fetch');
  expect((await call(repo, 'status')).train).toMatchObject({
    base: fresher,
    target: 'origin/main',
    steps: [{ outcome: 'blocked' }],
  });

  repo.commit({ local: '' });
  const status = await call(repo, 'status');
  expect(status.train).toMatchObject({ target: 'main', diverged: true });
  expect(status.findings.join()).toContain('main and origin/main have diverged');
});

test('branches without a worktree join only on request', async () => {
  const repo = makeRepo();
  const work = repo.worktree('x');
  work.commit({ x: '' });
  repo.git('worktree', 'remove', work.path);
  expect(stepsOf(await call(repo, 'status'))).toEqual([]);
  expect(stepsOf(await call(repo, 'status', { branches: true }))).toEqual(['x lands']);
});

test('attributes decide what a text merge cannot', async () => {
  const repo = makeRepo({ '.gitattributes': 'log merge=union\nlock -merge\n', log: lines(), lock: lines() });
  repo.worktree('log-1').commit({ log: lines({ 3: 'one' }) });
  repo.worktree('log-2').commit({ log: lines({ 3: 'two' }) });
  repo.worktree('lock-1').commit({ lock: lines({ 3: 'one' }) });
  repo.worktree('lock-2').commit({ lock: lines({ 20: 'two' }) });

  const status = await call(repo, 'status');
  expect(rowOf(status, 'log-1').order).toMatchObject({
    conflicts_with: [],
    undetermined: [{ paths: ['log'], cause: 'merge_driver' }],
  });
  expect(rowOf(status, 'lock-1').order?.conflicts_with).toMatchObject([{ paths: ['lock'], kinds: ['binary'] }]);
  expect(status.train?.steps.filter(({ undetermined }) => undetermined)).toHaveLength(1);
});

test('new files that differ only in letter case are a finding', async () => {
  const repo = makeRepo();
  repo.worktree('x').commit({ Notes: 'x\n' });
  repo.worktree('y').commit({ NOTES: 'y\n' });
  expect((await call(repo, 'status')).findings.join()).toContain('Notes (x) and NOTES (y)');
});

test("a conflict shows both sides' lines, each numbered as in its own file", async () => {
  const repo = makeRepo({ f: lines() });
  repo.worktree('other').commit({ f: `one\ntwo\n${lines({ 20: 'theirs' })}` });
  repo.worktree('row').write({ f: lines({ 20: 'mine' }) });
  repo.commit({ f: lines({ 10: 'the trunk\ngrows' }) });

  const { files } = await call(repo, 'conflict', { target: 'row', other: 'other' });
  expect(files).toMatchObject([
    {
      path: 'f',
      kind: 'contents',
      hunks: [{ line: 20, other_line: 22, row: ['mine'], other: ['theirs'], after: ['line 21', 'line 22', 'line 23'] }],
    },
  ]);
  expect((await call(repo, 'conflict', { target: 'row' })).files).toEqual([]);
});

test('a cached pair follows the file that the two share', async () => {
  const repo = makeRepo({ f: lines() });
  repo.worktree('x').commit({ f: lines({ 3: 'x' }) });
  const other = repo.worktree('y');
  other.commit({ f: lines({ 20: 'y' }) });
  const conflicts = async () => rowOf(await call(repo, 'status'), 'x').order?.conflicts_with.length;
  expect(await conflicts()).toBe(0);

  other.commit({ f: lines({ 3: 'y', 20: 'y' }) });
  expect(await conflicts()).toBe(1);
  repo.commit({ unrelated: '' });
  expect(await conflicts()).toBe(1);
  repo.commit({ f: lines({ 10: 'trunk' }) });
  expect(await conflicts()).toBe(1);
  other.commit({ f: lines({ 20: 'y' }) });
  expect(await conflicts()).toBe(0);
});

test('a remembered order follows the attributes on disk', async () => {
  const repo = makeRepo({ f: lines() });
  repo.worktree('x').commit({ f: lines({ 3: 'x' }) });
  repo.worktree('y').commit({ f: lines({ 20: 'y' }) });
  expect(stepsOf(await call(repo, 'status'))).toEqual(['x lands', 'y lands']);

  repo.write({ '.git/info/attributes': 'f -merge\n' });
  expect(stepsOf(await call(repo, 'status'))).toEqual(['x lands', 'y blocked']);
});

test('a remembered merge of a file is made again when a new row has to merge with it', async () => {
  const repo = makeRepo({ f: lines() });
  for (const at of [3, 10, 17]) repo.worktree(`line-${at}`).commit({ f: lines({ [at]: 'edit' }) });
  await call(repo, 'status');

  repo.worktree('line-24').commit({ f: lines({ 24: 'edit' }) });
  repo.worktree('moves').commit({ f: null, g: lines() });
  const status = await call(repo, 'status');
  expect(status.findings).toEqual([]);
  expect(status.train!.steps.map(({ outcome }) => outcome)).toEqual(Array(5).fill('lands'));
});
