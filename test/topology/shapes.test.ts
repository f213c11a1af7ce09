import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { call, rowOf } from '../support/call';
import { sandbox } from '../support/isolate';
import { setEnv, selectNewGit } from '../support/new-git';
import { Checkout, makeRepo } from '../support/repo';

function cloned(name, ...options) {
  const origin = makeRepo({ 'src/a': 'a', 'docs/b': 'b' }, { name: 'origin' });
  origin.commit({ 'src/a': 'changed' });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  origin.git('clone', '-q', ...options, `file://${origin.path}`, join(sandbox(), name));
  return new Checkout(join(sandbox(), name));
}

const SHAPES = {
  bare: () => cloned('shop.git', '--bare'),
  'separate git dir': () => makeRepo(undefined, { init: ['--separate-git-dir', join(sandbox(), 'store')] }),
  submodule() {
    const outer = makeRepo(undefined, { name: 'outer' });
    outer.git('submodule', 'add', '-q', makeRepo().path, 'lib');
    return new Checkout(join(outer.path, 'lib'));
  },
  sparse: () => cloned('shop', '--sparse'),
  shallow: () => cloned('shop', '--depth=1'),
  partial: () => cloned('shop', '--filter=blob:none'),
  'SHA-256': () => makeRepo(undefined, { init: ['--object-format=sha256'] }),
  reftable(context) {
    selectNewGit(context);
    return makeRepo(undefined, { init: ['--ref-format=reftable'] });
  },
  'oddly named': () => makeRepo(undefined, { name: "sh op:é'\nlocked" }),
};

describe.for(Object.keys(SHAPES))('a %s repository', (shape) => {
  test('reads alike from its top and from a subfolder of a worktree', async (context) => {
    const repo = SHAPES[shape](context);
    const cart = repo.worktree('fix/cart');
    const head = cart.commit({ cart: 'cart' });
    cart.write({ 'deep/new': 'new' });

    for (const from of [repo, { path: join(cart.path, 'deep') }]) {
      const topology = await call(from, 'topology');
      expect(topology).toMatchObject({ valid: true, diagnostics: [], trunk: { branch: 'main' } });
      expect(topology.container.path).toBe(`${repo.path}-wt`);
      expect(topology.worktrees).toHaveLength(shape === 'bare' ? 1 : 2);
      expect(topology.worktrees.at(-1)).toMatchObject({ standing: 'canonical', head, dirty: { untracked: 1 } });

      const status = await call(from, 'status');
      expect(status.rows.map(({ label }) => label).sort()).toEqual(['fix/cart', 'main']);
      expect(rowOf(status, 'fix/cart')).toMatchObject({ worktree: cart.path, head, dirty: { untracked: 1 } });
    }
    expect((await call(repo, 'topology')).findings).toEqual([]);
  });
});

test('a repository with no commit has its primary checkout and no branch', async () => {
  const repo = makeRepo(null).write({ a: 'a' });
  expect(await call(repo, 'topology')).toMatchObject({
    valid: true,
    branches: [],
    worktrees: [{ standing: 'primary', branch: 'main', dirty: { untracked: 1 } }],
  });
  expect((await call(repo, 'status')).rows).toMatchObject([{ label: 'main' }]);
});

test('names that are not UTF-8 spoil no other row', async () => {
  const repo = makeRepo();
  const fine = repo.worktree('fine');
  const script = `odd=$(printf 'caf\\351'); git worktree add -q -b "$odd" ../named; git worktree add -q -b placed "../$odd"
    echo new > "../shop-wt/fine/$odd"`;
  execFileSync('sh', ['-ec', script], { cwd: repo.path });

  const topology = await call(repo, 'topology');
  expect(topology.worktrees).toHaveLength(4);
  expect(topology.diagnostics.map(({ code }) => code)).toContain('worktree.invalid_branch_name');
  expect(topology.findings.join()).toContain('not UTF-8');
  const status = await call(repo, 'status');
  expect(rowOf(status, fine.path).dirty).toMatchObject({ untracked: 1 });
  expect(rowOf(status, 'placed').unsafe_reasons).not.toEqual([]);
});

test('a broken worktree becomes a finding, and the others still appear', async () => {
  const repo = makeRepo();
  repo.worktree('fine');
  const broken = [
    repo.worktree('unlinked', { path: join(repo.path, 'nested') }).write({ '.git': null }),
    repo.worktree('diverted').write({ '.git': 'gitdir: /nowhere\n' }),
    repo.worktree('corrupt'),
  ];
  repo.write({ '.git/worktrees/corrupt/index': 'not an index' });

  const [topology, status] = [await call(repo, 'topology'), await call(repo, 'status')];
  for (const { path } of broken) {
    expect(topology.findings.join()).toContain(path);
    expect(topology.worktrees.find((tree) => tree.path === path)).not.toHaveProperty('dirty');
    expect(rowOf(status, path).unsafe_reasons).not.toEqual([]);
  }
  expect(rowOf(status, 'fine').dirty).toMatchObject({ clean: true });
});

/** Puts a script before git on the PATH. It goes on to the real git unless it exits. */
function beforeGit(script) {
  const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const bin = new Checkout(join(sandbox(), 'bin')).write({ git: `#!/bin/sh\n${script}\nexec '${real}' "$@"\n` });
  chmodSync(join(bin.path, 'git'), 0o755);
  setEnv('PATH', bin.path + delimiter + process.env.PATH);
}

test.for(['topology', 'status'] as const)('%s outlasts a worktree that vanishes while it is read', async (name) => {
  const repo = makeRepo();
  repo.worktree('fine');
  const { path } = repo.worktree('vanishing');
  beforeGit(`case "$*" in *--porcelain=v2*) rm -rf '${path}';; esac`);
  const document = await call(repo, name);
  const rows = 'rows' in document ? document.rows : document.worktrees;
  expect(rows.map(({ label, dirty }) => [label, dirty?.clean])).toEqual([
    ['main', true],
    ['fine', true],
    ['vanishing', undefined],
  ]);
  expect(document.findings.join()).toContain(path);
});

describe.for(['topology', 'status'] as const)('%s names the cause and the remedy for', (name) => {
  const refusal = (at, code, remedy) =>
    expect(call(at, name)).rejects.toMatchObject({ code, remedy: expect.stringContaining(remedy) });

  test('no git', async () => {
    const repo = makeRepo();
    setEnv('PATH', homedir());
    await refusal(repo, 'git_missing', 'Install git');
  });

  test('an old git', async () => {
    const repo = makeRepo();
    beforeGit('case "$*" in *version) echo git version 2.30.2; exit;; esac');
    await refusal(repo, 'git_too_old', '2.39');
  });

  test('a folder that is no repository, or is not there', async () => {
    const folder = { path: join(sandbox(), 'plain') };
    mkdirSync(folder.path);
    await refusal(folder, 'not_a_repository', '-C DIR');
    rmSync(folder.path, { recursive: true });
    await refusal(folder, 'not_found', 'path');
  });

  test('a repository that git distrusts', async () => {
    const repo = makeRepo();
    // Git's own switch for this case, which works without the right to change an owner.
    beforeGit('export GIT_TEST_ASSUME_DIFFERENT_OWNER=1');
    await refusal(repo, 'repository_distrusted', `safe.directory ${repo.path}`);
  });
});

test('with a separate git dir, a standing is unknown until the primary checkout is proven', async () => {
  const repo = SHAPES['separate git dir']();
  const strays = ['store-wt/cart', 'other-wt/tax'].map((at) =>
    repo.worktree(basename(at), { path: join(sandbox(), at) }),
  );
  const [cart] = strays;
  const standings = async () => (await call(cart, 'status')).rows.map(({ standing }) => standing);

  expect(await standings()).toEqual(['primary', null, null]);
  const topology = await call(cart, 'topology');
  expect(JSON.stringify(topology)).not.toMatch(/"(container|expected_path|primary_worktree)"/);
  expect(topology.diagnostics.map(({ code }) => code)).toEqual(strays.map(() => 'worktree.primary_unknown'));
  expect(await call(cart, 'where')).not.toHaveProperty('canonical');
  await expect(call(cart, 'inspect', { branch: 'cart' })).rejects.toMatchObject({ code: 'primary_unknown' });

  repo.worktree('scratch', { path: join(repo.path, '.claude/worktrees/scratch') });
  expect((await standings()).sort()).toEqual(['ephemeral', 'misplaced', 'misplaced', 'primary']);
  expect((await call(cart, 'inspect', { branch: 'cart' })).expected_path).toBe(`${repo.path}-wt/cart`);
});
