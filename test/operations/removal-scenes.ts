import { existsSync, mkdirSync } from 'node:fs';
import { expect } from 'vitest';
import { inside } from '../archive/scene';
import { operate, refusalCodes } from '../support/operate';
import { describeFolder, makeRepo } from '../support/repo';

/** Expects a refusal that changes nothing, and returns it. */
export async function expectRefusal(repo, target, code, flags = {}) {
  const disk = () => [repo.path, `${repo.path}-wt`].filter(existsSync).map(describeFolder);
  const before = disk();
  const report = await operate(repo, 'remove', { targets: [target], ...flags });
  expect(refusalCodes(report)).toContain(code);
  expect(report).toMatchObject({ ok: false, results: [{ outcome: 'refused' }] });
  expect(disk()).toEqual(before);
  return report.plan.items[0].refusals.find((refusal) => refusal.code === code);
}

export function nestRepo(worktree, name) {
  const nested = inside(worktree, name);
  mkdirSync(nested.path, { recursive: true });
  nested.git('init', '-q');
  nested.commit({ 'own.txt': 'only here\n' });
}

export function addSubmodule(repo, worktree) {
  worktree.git('submodule', 'add', '-q', makeRepo({ 'lib.txt': 'lib\n' }, { name: 'library' }).path, 'lib');
  worktree.commit();
  repo.squash('cart');
  return inside(worktree, 'lib');
}

export const looseCommit = (worktree, message) =>
  worktree.git('commit-tree', '-p', 'HEAD', '-m', message, 'HEAD^{tree}');
