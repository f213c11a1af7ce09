// npm run bench -- land SOURCE [SIZE]
// Lands a fleet made from SOURCE, and checks the outcome against the predicted train and against plain git.
import { strict as assert } from 'node:assert';
import { join } from 'node:path';
import type { OperationReport } from '../../shared/operations';
import type { StatusDocument } from '../../shared/status';
import { agentwt } from '../support/cli';
import { sandbox } from '../support/isolate';
import { makeFleet, settle } from './support/fleet';
import { gitIn, succeeds, worktreesOf } from './support/git';

function timed<Value>(work: () => Value) {
  const started = performance.now();
  return { ...work(), ms: Math.round(performance.now() - started) };
}

/** `git merge` for each branch in a clone of its own, giving up those that conflict. */
function mergeByHand(repo: string, name: string, branches: string[]) {
  const clone = join(sandbox(), name);
  gitIn(repo)(['clone', '-q', '--shared', repo, clone]);
  const git = gitIn(clone);
  const merge = (branch: string) =>
    succeeds(() => git(['merge', '--no-edit', `origin/${branch}`])) || void git(['merge', '--abort']);
  return { ...timed(() => ({ landed: branches.filter(merge) })), tree: git(['rev-parse', 'HEAD^{tree}']) };
}

export default async function land([source, size = '24']: string[]) {
  if (!source || !(Number(size) > 0)) throw new Error('Usage: land SOURCE [SIZE]');
  const repo = await makeFleet(source, join(sandbox(), 'fleet'), Number(size), 0);
  for (const git of worktreesOf(repo).map((worktree) => gitIn(worktree))) {
    git(['add', '-A']);
    if (git(['status', '--porcelain'])) git(['commit', '-qm', 'Commit the edits']);
  }
  await settle(repo);

  const { rows, train }: StatusDocument = agentwt({ path: repo }, ['status', '--json', '--no-cache']).json();
  const branchOf = (id: string) => rows.find((row) => row.id === id)!.branch!;
  const predicted = train!.steps.filter(({ outcome }) => outcome === 'lands').map(({ row }) => branchOf(row));
  const waiting = new Set(train!.steps.map(({ row }) => branchOf(row)));
  const created = Array.from({ length: Number(size) }, (_, k) => `claude/live-${k}`).filter((name) =>
    waiting.has(name),
  );
  const inOurOrder = mergeByHand(repo, 'our-order', predicted);
  const asCreated = mergeByHand(repo, 'as-created', created);

  const run = timed(() => agentwt({ path: repo }, ['land', '--yes', '--json']));
  const { results }: OperationReport = run.json();
  const landed = results.filter(({ outcome }) => outcome === 'done').map(({ id }) => branchOf(id));
  assert.deepEqual(landed, predicted, 'land took other steps than the train predicted');
  assert.deepEqual(inOurOrder.landed, predicted, 'plain git could not follow the train');
  assert.equal(gitIn(repo)(['rev-parse', 'main^{tree}']), inOurOrder.tree, "the final tree is not plain git's");
  assert.equal(gitIn(repo)(['status', '--porcelain']), '', 'the checkout is not clean');

  console.log(
    `${waiting.size} of ${size} worktrees have commits to land. The steps and the final tree are as predicted.`,
  );
  console.table({
    'agentwt land, planning included': { landed: landed.length, ms: run.ms },
    'git merge, in our order': { landed: inOurOrder.landed.length, ms: inOurOrder.ms },
    'git merge, in order of creation': { landed: asCreated.landed.length, ms: asCreated.ms },
  });
}
