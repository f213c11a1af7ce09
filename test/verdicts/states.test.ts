import { expect, test } from 'vitest';
import { call, rowOf } from '../support/call';
import { selectNewGit } from '../support/new-git';
import { Checkout, lines, makeRepo } from '../support/repo';
import { sandbox } from '../support/isolate';

const judge = async (repo, label) => rowOf(await call(repo, 'status', { order: false }), label);
const shop = (options = {}) => makeRepo({ a: lines(), b: lines({ 1: 'b' }) }, options);

function twoCommits(repo, name = 'claude/x') {
  const work = repo.worktree(name);
  const first = work.commit({ a: lines({ 5: 'five' }) });
  const second = work.commit({ b: lines({ 1: 'b', 9: 'nine' }), c: 'new\n' });
  return { work, first, second };
}

test('a merge commit proves a merged branch', async () => {
  const repo = shop();
  twoCommits(repo);
  repo.git('merge', '--no-ff', '--no-edit', 'claude/x');
  const merge = repo.head();
  repo.commit({ later: '' });

  expect(await judge(repo, 'claude/x')).toMatchObject({
    verdicts: { state: 'integrated', unpicked: [] },
    merged_into: ['main'],
    contained_in: [{ target: 'main', reason: 'merged', commit: merge }],
    counts: { default: { ahead: 0, behind: 2 } },
    unsafe_reasons: [],
  });
});

test('the reflog tells a fast-forwarded branch from one that has not started', async () => {
  const repo = shop();
  const { second } = twoCommits(repo);
  const idle = repo.worktree('claude/idle');
  const regretted = repo.worktree('claude/regretted');
  regretted.commit({ oops: '' });
  repo.git('merge', '--ff-only', 'claude/x');
  idle.git('merge', '--ff-only', 'main');
  regretted.git('reset', '--hard', 'main');

  expect(await judge(repo, 'claude/x')).toMatchObject({
    verdicts: { state: 'integrated' },
    merged_into: [],
    contained_in: [{ reason: 'ancestor', commit: second }],
  });
  expect((await judge(repo, 'claude/idle')).verdicts?.state).toBe('no_work');
  expect((await judge(repo, 'claude/regretted')).verdicts?.state).toBe('no_work');
  expect((await judge(repo, 'main')).verdicts?.state).toBe('base');
});

test('a branch that was rebased and then fast-forwarded has landed', async () => {
  const repo = shop();
  const { work } = twoCommits(repo);
  repo.commit({ other: '' });
  work.git('rebase', 'main');
  repo.git('merge', '--ff-only', 'claude/x');
  expect((await judge(repo, 'claude/x')).verdicts?.state).toBe('integrated');
});

test.for([
  ['SHA-1', []],
  ['SHA-256', ['--object-format=sha256']],
  ['reftable', ['--ref-format=reftable']],
])(
  'a squash is proven after the trunk rewrote its lines, and its revert is seen: %s',
  async ([format, init], context) => {
    if (format === 'reftable') selectNewGit(context);
    const repo = shop({ init });
    twoCommits(repo);
    repo.worktree('claude/undone').commit({ b: lines({ 1: 'b', 25: 'undone' }) });
    repo.commit({ a: lines({ 20: 'trunk' }) });
    const squash = repo.squash('claude/x');
    repo.git('revert', '--no-edit', repo.squash('claude/undone'));
    repo.commit({ a: lines({ 5: 'rewritten', 20: 'trunk' }), c: 'rewritten\n' });

    const status = await call(repo, 'status');
    expect(rowOf(status, 'claude/x')).toMatchObject({
      from: 'main',
      verdicts: { state: 'integrated' },
      contained_in: [{ target: 'main', reason: 'squashed', commit: squash }],
    });
    expect(rowOf(status, 'claude/x').order).toBeUndefined();
    expect(rowOf(status, 'claude/undone').verdicts?.state).toBe('reverted');
  },
);

test('a rebased series is proven by its last commit, for a detached head too', async () => {
  const repo = shop();
  const { work, first, second } = twoCommits(repo);
  work.git('switch', '--detach');
  repo.git('branch', '-D', 'claude/x');
  repo.commit({ other: '' });
  repo.git('cherry-pick', first, second);
  const last = repo.head();
  repo.commit({ c: null });

  expect(await judge(repo, work.path)).toMatchObject({
    from: 'main',
    verdicts: { state: 'integrated' },
    contained_in: [{ reason: 'rebased', commit: last }],
  });
});

test('a squash is found behind many commits to the same file, and through a rename', async () => {
  const repo = shop();
  repo.worktree('claude/x').commit({ a: lines({ 5: 'five' }) });
  for (let i = 0; i < 40; i++) repo.commit({ a: lines({ 20: `version ${i}` }) });
  repo.git('mv', 'a', 'moved');
  repo.commit();
  const squash = repo.squash('claude/x');
  repo.commit({ moved: lines({ 5: 'again' }) });

  expect((await judge(repo, 'claude/x')).contained_in).toMatchObject([{ commit: squash }]);
});

test('a squash on a side branch counts though it was rewritten before that was merged', async () => {
  const repo = shop();
  twoCommits(repo);
  const side = repo.worktree('claude/side');
  const squash = side.squash('claude/x');
  side.commit({ c: 'rewritten\n' });
  repo.git('merge', '--no-ff', '--no-edit', 'claude/side');

  expect((await judge(repo, 'claude/x')).contained_in).toMatchObject([{ target: 'main', commit: squash }]);
});

test('work that only the upstream has is integrated, and a pushed copy of the branch proves nothing', async () => {
  const origin = shop({ name: 'origin' });
  origin.git('clone', '-q', origin.path, `${sandbox()}/shop`);
  const repo = new Checkout(`${sandbox()}/shop`);
  twoCommits(repo).work.git('push', '-u', 'origin', 'claude/x');
  expect(await judge(repo, 'claude/x')).toMatchObject({ verdicts: { state: 'pending' }, contained_in: [] });

  const squash = origin.squash('claude/x');
  origin.git('branch', '-D', 'claude/x');
  repo.git('fetch', '--prune');
  expect(await judge(repo, 'claude/x')).toMatchObject({
    upstream: { gone: true },
    verdicts: { state: 'integrated' },
    contained_in: [{ target: 'origin/main', commit: squash }],
    unsafe_reasons: [],
  });
});

test('a configured landing branch integrates; a personal branch only contains', async () => {
  const repo = shop();
  twoCommits(repo);
  repo.worktree('claude/y').commit({ y: 'y\n' });
  repo.worktree('release/1.0').squash('claude/x');
  repo.worktree('mine').squash('claude/y');

  const status = await call(repo, 'status', { order: false });
  expect(rowOf(status, 'release/1.0').verdicts?.state).toBe('base');
  expect(rowOf(status, 'claude/x')).toMatchObject({
    verdicts: { state: 'integrated' },
    contained_in: [{ target: 'release/1.0' }],
  });
  expect(rowOf(status, 'claude/y')).toMatchObject({
    verdicts: { state: 'pending' },
    contained_in: [{ target: 'mine' }],
    unsafe_reasons: [],
  });
});

test.for(['squash', 'merge', 'fast-forward'])('a reverted %s is reverted until it lands again', async (method) => {
  const repo = shop();
  const start = repo.head();
  twoCommits(repo);
  if (method === 'squash') repo.squash('claude/x');
  else repo.git('merge', method === 'merge' ? '--no-ff' : '--ff-only', '--no-edit', 'claude/x');
  const landing = repo.head();
  repo.commit({ a: lines({ 5: 'five', 25: 'unrelated' }) });
  repo.git('revert', '--no-commit', ...(method === 'merge' ? ['-m1', landing] : [`${start}..${landing}`]));
  const revert = repo.commit();

  const row = await judge(repo, 'claude/x');
  expect(row).toMatchObject({
    verdicts: { state: 'reverted', reverted_by: revert },
    contained_in: [{ commit: landing }],
  });
  expect(row.unsafe_reasons).toMatchObject([{ code: 'reverted' }]);

  repo.git('revert', '--no-edit', revert);
  expect((await judge(repo, 'claude/x')).verdicts?.state).toBe('integrated');
});

test('undoing a part of a landing, or renaming its file, is no revert', async () => {
  const repo = shop();
  twoCommits(repo);
  repo.worktree('claude/file').commit({ added: lines({ 3: 'added' }) });
  repo.squash('claude/x');
  repo.squash('claude/file');
  repo.git('mv', 'added', 'renamed');
  repo.commit({ a: lines() });

  expect((await judge(repo, 'claude/x')).verdicts?.state).toBe('integrated');
  expect((await judge(repo, 'claude/file')).verdicts?.state).toBe('integrated');
});

test('a commit that was picked alone makes the branch partial', async () => {
  const repo = shop();
  const { first, second } = twoCommits(repo);
  repo.git('cherry-pick', second);

  const row = await judge(repo, 'claude/x');
  expect(row.verdicts).toMatchObject({
    state: 'partial',
    unpicked: [
      { commit: first, subject: 'Change a', applied: false },
      { commit: second, applied: true },
    ],
  });
  expect(row.unsafe_reasons).toEqual([{ code: 'not_landed', message: 'It has 1 commit that did not land.' }]);
});

test('work after a squash makes the branch partial, with all the squashed commits applied', async () => {
  const repo = shop();
  const work = repo.worktree('claude/x');
  work.commit({ c: 'draft\n' });
  work.commit({ c: 'final\n' });
  repo.squash('claude/x');
  work.commit({ d: 'more\n' });

  const { verdicts } = await judge(repo, 'claude/x');
  expect(verdicts?.state).toBe('partial');
  expect(verdicts?.unpicked.map(({ applied }) => applied)).toEqual([true, true, false]);
});

test('a commit that takes back an earlier one, and an empty one, have not landed', async () => {
  const repo = shop();
  const work = repo.worktree('claude/x');
  work.commit({ a: lines({ 5: 'five' }), c: 'kept\n' });
  work.commit({ a: lines() });
  work.commit();
  repo.commit({ a: lines({ 25: 'trunk' }) });
  repo.commit();

  expect((await judge(repo, 'claude/x')).verdicts?.state).toBe('pending');
});

test('commits that change nothing are no work, unless the trunk was merged back after a squash', async () => {
  const repo = shop();
  const futile = repo.worktree('claude/futile');
  futile.commit({ draft: 'x\n' });
  futile.commit({ draft: null });
  const { work } = twoCommits(repo);
  repo.squash('claude/x');
  work.git('merge', '--no-edit', 'main');

  expect((await judge(repo, 'claude/futile')).verdicts).toMatchObject({ state: 'no_work', unpicked: [{}, {}] });
  expect((await judge(repo, 'claude/x')).verdicts?.state).toBe('integrated');
});

test('unrelated history is an orphan', async () => {
  const repo = shop();
  repo.git('branch', 'pages', repo.git('commit-tree', '-m', 'Pages', 'HEAD^{tree}'));
  expect(await judge(repo, 'pages')).toMatchObject({
    id: 'refs/heads/pages',
    verdicts: { state: 'orphan' },
    contained_in: [],
  });
});

test('a cached answer follows the trunk as it moves forwards and back', async () => {
  const repo = shop();
  twoCommits(repo);
  const before = repo.commit({ other: '' });
  const states = [(await judge(repo, 'claude/x')).verdicts?.state];
  repo.squash('claude/x');
  states.push((await judge(repo, 'claude/x')).verdicts?.state);
  repo.git('reset', '--hard', before);
  repo.commit({ another: '' });
  states.push((await judge(repo, 'claude/x')).verdicts?.state);
  expect(states).toEqual(['pending', 'integrated', 'pending']);
});
