import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, rowOf } from '../../support/call';
import { sandbox } from '../../support/isolate';
import { lines, makeRepo } from '../../support/repo';
import { readEdits } from './edits';
import { makeFleet } from './fleet';
import { gitIn } from './git';
import { FleetGuard } from './fleet-guard';
import { scoreVerdicts } from './score';
import { timeless, verifyOrder, verifyVerdicts } from './verify';

/** A history with one squashed pull request, whose last two commits change the same line. */
function makeSource() {
  const source = makeRepo({ 'a.txt': lines() });
  source.git('update-ref', 'refs/pull/7/head', source.worktree('pull').commit({ 'pull.txt': 'x\n' }));
  source.git('merge', '--squash', 'pull');
  source.commit({}, 'Add a file (#7)');
  for (let i = 0; i < 10; i++) source.commit({ [`${i}.txt`]: 'x\n' });
  for (const word of ['one', 'two']) source.commit({ 'a.txt': lines({ 3: word }) });
  return source.path;
}

test("the benchmark's checks pass a right answer, and catch wrong ones", async () => {
  const repo = await makeFleet(makeSource(), join(sandbox(), 'fleet'), 4);
  const document = await call({ path: repo }, 'status');
  expect(verifyVerdicts(repo, document)).toMatch(/^1 of 1 .* 0 false proofs, 0 provable misses/);
  const edits = readEdits(document);
  expect(verifyOrder(document, edits)).toBe('2 of 12 ordered pairs conflict, and 4 steps go as predicted');
  expect(verifyOrder(document, edits, true)).toMatch(/^2 of \d+ sampled ordered pairs conflict, and 4 steps/);
  const changed = (label, change) => {
    const copy = structuredClone(document);
    change(rowOf(copy, label), copy);
    return copy;
  };

  const falseProof = changed(
    'claude/live-2',
    (row) => (row.contained_in = rowOf(document, 'claude/pr-7').contained_in),
  );
  expect(() => verifyVerdicts(repo, falseProof)).toThrow('no proof is false');
  const miss = changed('claude/pr-7', (row) =>
    Object.assign(row, { contained_in: [], verdicts: { state: 'pending' } }),
  );
  expect(scoreVerdicts(repo, miss).provableMisses).toEqual(['claude/pr-7']);
  const noConflict = changed('claude/live-0', (row) => (row.order.conflicts_with = []));
  const allLand = changed('main', (_, { train }) => train.steps.forEach((step) => (step.outcome = 'lands')));
  for (const sampled of [false, true]) {
    expect(() => verifyOrder(noConflict, edits, sampled)).toThrow('claude/live-1 after claude/live-0');
    expect(() => verifyOrder(allLand, edits, sampled)).toThrow('we say "lands", git says "blocked"');
  }
});

test('a fleet that an interrupted run left changed is put back by the next', async () => {
  const repo = await makeFleet(makeSource(), join(sandbox(), 'fleet'), 4);
  const document = await call({ path: repo }, 'status');
  const git = gitIn(repo);
  const interrupted = new FleetGuard(repo);
  git(['merge', '--no-ff', '--no-edit', 'claude/live-0']);
  git(['worktree', 'remove', `${repo}-wt/claude/pr-7`]);
  git(['branch', '-D', 'claude/pr-7']);
  git(['worktree', 'move', `${repo}-wt/claude/live-2`, `${repo}-elsewhere`]);
  git(['worktree', 'add', '-b', 'new', `${repo}-wt/new`]);
  expect(interrupted.isAsItWas()).toBe(false);

  await new FleetGuard(repo).release();
  expect(timeless(await call({ path: repo }, 'status'))).toEqual(timeless(document));
});
