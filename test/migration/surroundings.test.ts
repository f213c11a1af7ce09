import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { carryEnvrcApproval, readEnvrcTrust } from '../../main/migration/envrc';
import { bindHooksPath } from '../../main/migration/hooks-path';
import { sandbox } from '../support/isolate';
import { setEnv } from '../support/new-git';
import { installProgram } from '../support/programs';
import { type Checkout, makeRepo } from '../support/repo';

const bind = (repo: Checkout, tree: Checkout) =>
  bindHooksPath({ path: repo.path, commonDir: join(repo.path, '.git') }, tree.path);

test('only bytes that the user has approved are approved', async () => {
  const repo = makeRepo({ '.envrc': 'export SHOP=1\n' });
  const tree = repo.worktree('cart');
  const carry = async () => (await carryEnvrcApproval(repo.path, tree.path)).outcome;
  expect(await carry()).toBe('not_approved_in_primary');
  execFileSync('direnv', ['allow', join(repo.path, '.envrc')]);
  tree.write({ '.envrc': 'export SHOP=2\n' });
  expect(await carry()).toBe('differs');
  expect(await readEnvrcTrust(tree.path)).toBe('unset');
  tree.write({ '.envrc': null });
  expect(await carry()).toBe('no_envrc');
  tree.git('checkout', '.envrc');
  expect(await carry()).toBe('approved');
  expect(await readEnvrcTrust(tree.path)).toBe('allowed');
});

test("a newer direnv's numbers are understood, and its refusal is passed on", async () => {
  const repo = makeRepo({ '.envrc': 'export SHOP=1\n' });
  const tree = repo.worktree('cart');
  const answer = (allowed: number) =>
    installProgram(
      'direnv',
      `[ $1 = allow ] && { echo 'direnv: no room' >&2; exit 1; }\necho "Found RC path $PWD/.envrc\nFound RC allowed ${allowed}"`,
    );
  answer(1);
  expect(await carryEnvrcApproval(repo.path, tree.path)).toEqual({ outcome: 'not_approved_in_primary' });
  answer(2);
  expect(await readEnvrcTrust(tree.path)).toBe('denied');
  answer(0);
  expect(await carryEnvrcApproval(repo.path, tree.path)).toEqual({ outcome: 'failed', message: 'direnv: no room' });
  expect(await carryEnvrcApproval(repo.path, tree.path, 'denied')).toMatchObject({
    message: expect.stringContaining('denied'),
  });
  setEnv('PATH', sandbox());
  expect(await carryEnvrcApproval(repo.path, tree.path)).toEqual({ outcome: 'direnv_absent' });
});

test('a worktree runs the hooks of its own tree where it has them', async () => {
  const repo = makeRepo();
  const bare = repo.worktree('old');
  repo.write({ '.githooks/pre-commit': '#!/bin/sh\n' });
  chmodSync(join(repo.path, '.githooks/pre-commit'), 0o755);
  repo.commit();
  const tree = repo.worktree('cart').write({ '.githooks/pre-commit': '#!/bin/sh\nexit 1\n' });
  const own = join(tree.path, '.githooks');
  expect(await bind(repo, tree)).toEqual({ outcome: 'not_configured' });

  repo.git('config', 'core.hooksPath', '.githooks');
  expect(await bind(repo, tree)).toEqual({ outcome: 'own', path: own });
  for (const path of [join(sandbox(), 'hooks'), join(repo.path, '.git/hooks')]) {
    repo.git('config', 'core.hooksPath', path);
    expect(await bind(repo, tree)).toEqual({ outcome: 'shared', path });
  }

  const runs = join(repo.path, '.githooks');
  repo.git('config', 'core.hooksPath', runs);
  expect(await bind(repo, bare)).toEqual({ outcome: 'untracked', missing: join(bare.path, '.githooks'), runs });
  expect(await bind(repo, tree)).toEqual({ outcome: 'set', path: own, enabled: ['extensions.worktreeConfig=true'] });
  expect(await bind(repo, tree)).toEqual({ outcome: 'own', path: own });
  expect(() => tree.commit()).toThrow();
  expect(repo.git('config', 'core.hooksPath')).toBe(runs);
});

test('per-worktree settings stay off where they would point every worktree at the primary checkout', async () => {
  const repo = makeRepo({ '.githooks/pre-commit': '' });
  const tree = repo.worktree('cart');
  repo.git('config', 'core.hooksPath', join(repo.path, '.githooks'));
  repo.git('config', 'core.worktree', repo.path);
  expect(await bind(repo, tree)).toEqual({ outcome: 'failed', message: expect.stringContaining('core.worktree') });
  expect(tree.git('rev-parse', '--show-toplevel')).toBe(tree.path);
});
