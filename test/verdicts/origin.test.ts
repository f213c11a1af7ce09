import { expect, test } from 'vitest';
import { call, rowOf } from '../support/call';
import { sandbox } from '../support/isolate';
import { Checkout, makeRepo } from '../support/repo';

const judge = async (repo, label) => rowOf(await call(repo, 'status', { order: false }), label);

function withFeature() {
  const repo = makeRepo();
  const feature = repo.worktree('feature');
  feature.commit({ feature: '1\n' });
  return { repo, feature };
}

test('the reflog names the branch, and both counts follow', async () => {
  const { repo, feature } = withFeature();
  repo.worktree('claude/x', { from: 'feature' }).commit({ x: '' });
  feature.commit({ feature: '2\n' });
  expect(await judge(repo, 'claude/x')).toMatchObject({
    from: 'feature',
    counts: { default: { ahead: 2, behind: 0 }, from: { ahead: 1, behind: 1 } },
  });
});

test('HEAD resolves to the trunk first, and else to the branch that has the commit', async () => {
  const { repo, feature } = withFeature();
  repo.worktree('claude/on-trunk');
  feature.worktree('claude/on-feature');
  expect((await judge(repo, 'claude/on-trunk')).from).toBe('main');
  expect((await judge(repo, 'claude/on-feature')).from).toBe('feature');
});

test('a commit id resolves to the branch that made it, not to a sibling', async () => {
  const { repo, feature } = withFeature();
  const commit = feature.head();
  feature.commit({ feature: '2\n' });
  repo.worktree('another', { from: commit });
  repo.worktree('claude/x', { from: commit });
  expect((await judge(repo, 'claude/x')).from).toBe('feature');
});

test('a chain of agent branches resolves to its root', async () => {
  const { repo } = withFeature();
  repo.worktree('claude/one', { from: 'feature' }).commit({ one: '' });
  const second = repo.worktree('claude/two', { from: 'claude/one' }).commit({ two: '' });
  repo.worktree('claude/three', { from: second });
  expect((await judge(repo, 'claude/two')).from).toBe('feature');
  expect((await judge(repo, 'claude/three')).from).toBe('feature');
});

test('a remote default branch is named as such, and a branch never starts from its own remote copy', async () => {
  const origin = makeRepo(undefined, { name: 'origin' });
  origin.worktree('shared').commit({ shared: '' });
  origin.git('clone', '-q', origin.path, `${sandbox()}/shop`);
  const repo = new Checkout(`${sandbox()}/shop`);
  repo.worktree('claude/x', { from: 'origin/HEAD' });
  repo.worktree('shared', { from: 'origin/shared' });
  expect((await judge(repo, 'claude/x')).from).toBe('origin/main');
  expect(await judge(repo, 'shared')).toMatchObject({ from: null, contained_in: [] });
});

test('an unknown origin is a finding, and no unsafe reason', async () => {
  const { repo } = withFeature();
  repo.squash('feature');
  repo.git('reflog', 'expire', '--expire=all', '--all');
  const status = await call(repo, 'status');
  expect(rowOf(status, 'feature')).toMatchObject({ from: null, counts: { from: null }, unsafe_reasons: [] });
  expect(status.findings).toEqual(['No reflog tells which branch feature started from.']);
});
