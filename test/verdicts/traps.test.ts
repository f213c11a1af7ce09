import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, rowOf } from '../support/call';
import { sandbox } from '../support/isolate';
import { Checkout, describeFolder, lines, makeRepo } from '../support/repo';

const judge = async (repo, label = 'x') => rowOf(await call(repo, 'status', { order: false }), label);
const stateOf = async (repo, label = 'x') => (await judge(repo, label)).verdicts?.state;

test.for([
  ['a binary conflict', { f: Buffer.from([0, 1]) }, { f: Buffer.from([0, 2]) }, { f: Buffer.from([0, 3]) }],
  ['a deletion against an edit', { f: lines() }, { f: null }, { f: lines({ 2: 'trunk' }) }],
  ['other indentation', { f: 'if a:\n  b\n' }, { f: 'if a:\n  b\n  c\n' }, { f: 'if a:\n  b\nc\n' }],
  [
    'the same hunk in another place',
    { f: 'a\nb\nc\nd\ne\nf\nmiddle\na\nb\nc\nd\ne\nf\n' },
    { f: 'a\nb\nc\nnew\nd\ne\nf\nmiddle\na\nb\nc\nd\ne\nf\n' },
    { f: 'a\nb\nc\nd\ne\nf\nmiddle\na\nb\nc\nnew\nd\ne\nf\n' },
  ],
] as const)('%s is no proof', async ([, base, branch, trunk]) => {
  const repo = makeRepo(base);
  repo.worktree('x').commit(branch, 'Fix (#1)');
  repo.commit(trunk, 'Fix (#1)');
  expect(await stateOf(repo)).toBe('pending');
});

test('the same content with another mode is no proof', async () => {
  const repo = makeRepo({ f: 'a\n' });
  const work = repo.worktree('x').write({ f: 'b\n' });
  work.git('add', '--chmod=+x', 'f');
  work.git('commit', '-m', 'Edit');
  repo.commit({ f: 'b\n' });
  expect(await stateOf(repo)).toBe('pending');
});

test.for(['tracked', 'info', 'global', 'default'])(
  'a merge driver from %s settings neither proves nor runs',
  async (source) => {
    const attributes = 'f merge=mine\n';
    const repo = makeRepo({ f: Buffer.from([0, 1]), ...(source === 'tracked' && { '.gitattributes': attributes }) });
    repo.worktree('x').commit({ f: Buffer.from([0, 2]) });
    repo.commit({ f: Buffer.from([0, 3]) });
    repo.git('config', '--global', 'merge.mine.driver', `touch ${sandbox()}/ran`);
    if (source === 'info') repo.write({ '.git/info/attributes': attributes });
    if (source === 'global') new Checkout(process.env.HOME!).write({ '.config/git/attributes': attributes });
    if (source === 'default') repo.git('config', '--global', 'merge.default', 'mine');
    const before = describeFolder(sandbox());

    const row = rowOf(await call(repo, 'status'), 'x');

    expect(row.verdicts?.state).toBe('pending');
    expect(row.order).toMatchObject({ undetermined: [{ paths: ['f'], cause: 'merge_driver' }] });
    expect(row.order?.trunk_conflict).toBeUndefined();
    expect(describeFolder(sandbox())['/ran']).toBe(before['/ran']);
  },
);

test('a change hidden in a merge commit keeps the branch from being integrated', async () => {
  const repo = makeRepo();
  const work = repo.worktree('x');
  const commit = work.commit({ a: 'a\n' });
  repo.commit({ b: 'b\n' });
  work.git('merge', '--no-commit', 'main');
  work.commit({ smuggled: 'only here\n' });
  repo.git('cherry-pick', commit);

  const row = await judge(repo);
  expect(row.verdicts?.state).toBe('partial');
  expect(row.unsafe_reasons).toMatchObject([{ code: 'not_landed' }]);
});

test('a graft, or a tag with the name of a branch, changes no verdict', async () => {
  const repo = makeRepo();
  const start = repo.head();
  const head = repo.worktree('x').commit({ a: 'a\n' });
  repo.git('replace', '--graft', repo.commit({ b: 'b\n' }), start, head);
  repo.git('tag', 'x', 'refs/heads/main');
  expect(await judge(repo)).toMatchObject({
    from: 'main',
    verdicts: { state: 'pending' },
    counts: { default: { ahead: 1 } },
  });
});

test("the user's diff and log settings, and an inherited GIT_DIR, change no verdict", async () => {
  const repo = makeRepo({ 'é f': lines() });
  repo.worktree('x').commit({ 'é f': lines({ 3: 'x' }) });
  repo.commit({ 'é f': lines({ 20: 'trunk' }) });
  repo.squash('x');
  const settings = {
    'color.ui': 'always',
    'diff.external': 'false',
    'diff.context': '5',
    'diff.noprefix': 'true',
    'log.date': 'iso',
    'log.decorate': 'full',
    'core.bigFileThreshold': '1',
    'core.abbrev': '5',
    'i18n.logOutputEncoding': 'UTF-16',
  };
  for (const [key, value] of Object.entries(settings)) repo.git('config', key, value);
  process.env.GIT_DIR = join(makeRepo({}, { name: 'other' }).path, '.git');
  process.env.GIT_DIFF_OPTS = '-u9';
  expect(await judge(repo)).toMatchObject({ from: 'main', subject: 'Change é f', verdicts: { state: 'integrated' } });
});

test('a moved gitlink is work, though the submodule is ignored', async () => {
  const repo = makeRepo({ '.gitmodules': '[submodule "lib"]\npath = lib\nurl = ./lib\nignore = all\n' });
  const link = (checkout, digit) => {
    checkout.git('update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},lib`);
    checkout.git('commit', '--allow-empty', '-m', 'Move lib');
  };
  link(repo, '1');
  link(repo.worktree('x'), '2');
  expect(await stateOf(repo)).toBe('pending');

  link(repo, '3');
  const { order } = rowOf(await call(repo, 'status'), 'x');
  expect(order).toMatchObject({ undetermined: [{ paths: ['lib'], cause: 'submodule' }] });
});

function cloneOf(origin, ...options) {
  origin.git('config', 'uploadpack.allowFilter', 'true');
  origin.git('clone', '-q', '--no-single-branch', ...options, `file://${origin.path}`, join(sandbox(), 'clone'));
  const clone = new Checkout(join(sandbox(), 'clone'));
  clone.git('branch', 'x', 'origin/x');
  return clone;
}

test('a shallow clone says unknown where history is missing', async () => {
  const origin = makeRepo();
  origin.worktree('x').commit({ a: 'a\n' });
  origin.git('merge', '--no-ff', '--no-edit', 'x');
  origin.commit({ b: 'b\n' });

  const status = await call(cloneOf(origin, '--depth=1'), 'status');
  expect(rowOf(status, 'x')).toMatchObject({
    verdicts: null,
    counts: { default: null },
    unsafe_reasons: [{ code: 'verdict_unknown' }],
  });
  expect(status.findings.join()).toContain('too shallow');
});

test('a partial clone fetches nothing, and what is unknown is not remembered', async () => {
  const origin = makeRepo({ f: lines() });
  origin.worktree('x').commit({ f: lines({ 3: 'x' }) });
  origin.commit({ f: lines({ 20: 'trunk' }) });
  origin.squash('x');
  const clone = cloneOf(origin, '--filter=blob:none');
  const before = describeFolder(clone.path);

  expect((await judge(clone)).verdicts).toBeNull();
  expect(describeFolder(clone.path)).toEqual(before);
  clone.git('log', '--all', '--patch');
  expect(await stateOf(clone)).toBe('integrated');
});

test('a damaged object spoils only the row that needs it', async () => {
  const repo = makeRepo();
  const tree = (repo.worktree('broken').commit({ a: 'a\n' }), repo.head('broken^{tree}'));
  repo.worktree('x').commit({ b: 'b\n' });
  repo.squash('x');
  const file = join(repo.path, '.git/objects', tree.slice(0, 2), tree.slice(2));
  rmSync(file);
  writeFileSync(file, 'rubbish');

  const status = await call(repo, 'status');
  expect(rowOf(status, 'broken')).toMatchObject({ verdicts: null, order: null });
  expect(rowOf(status, 'x').verdicts?.state).toBe('integrated');
  expect(status.findings.join()).toContain('Cannot judge broken');
});

test('odd names stay names: of the repository, of a branch and of files', async () => {
  const repo = makeRepo({ f: lines() }, { name: 'a:b "c"\\d\ne' });
  const work = repo.worktree('x');
  writeFileSync(Buffer.concat([Buffer.from(`${work.path}/`), Buffer.from([0xe9, 0x0a, 0x2a])]), 'odd\n');
  repo.git('update-ref', 'refs/heads/-sours', work.commit({ ':(top)*': 'x\n', f: lines({ 3: 'x' }) }));
  repo.commit({ f: lines({ 20: 'trunk' }) });
  repo.squash('x');
  expect([await stateOf(repo), await stateOf(repo, '-sours')]).toEqual(['integrated', 'integrated']);
});
