import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEnvrcTrust } from '../../main/migration/envrc';
import { startClaude } from '../support/agents';
import { sandbox } from '../support/isolate';
import { selectNewGit } from '../support/new-git';
import { plan, refusalCodes, succeed } from '../support/operate';
import { Checkout, describeFolder, makeRepo } from '../support/repo';
import { expectTidy, homeOf, migrate, namesIn, shop, stateOf, stray } from './scene';

test.for([
  ['a swap', { a: 'shop-wt/b', b: 'shop-wt/a' }, ['move', 'move_via_staging']],
  ['a ring', { a: 'shop-wt/b', b: 'shop-wt/c', c: 'shop-wt/a' }, ['move', 'move', 'move_via_staging']],
  ['a chain', { a: 'away', b: 'shop-wt/a', c: 'shop-wt/b' }, ['move', 'move', 'move']],
  ['a to a/b', { 'a/src': 'shop-wt/a' }, ['move_via_staging']],
  ['a/b to a', { a: 'shop-wt/a/b/c' }, ['move_via_staging']],
  ['a/b out of the way of a', { a: 'away', x: 'shop-wt/a/b' }, ['move', 'move']],
  ['the container itself', { src: 'shop-wt', b: 'away' }, ['move', 'move_via_staging']],
  ['one inside the primary checkout', { a: 'shop/build/a' }, ['move']],
  ['odd names', { 'é/$x': 'a b\n"c' }, ['move']],
])('%s comes home, and goes back', async ([, places, actions]) => {
  const repo = shop();
  const trees = Object.entries(places).map(([branch, where]) => stray(repo, branch, where));
  const before = trees.map(stateOf);
  const report = await migrate(repo);
  expect(report, JSON.stringify(report.results)).toMatchObject({ ok: true, moved: trees.length });
  expect(report.steps.map(({ action }) => action).sort()).toEqual(actions);
  expect(Object.keys(places).map((branch) => stateOf(homeOf(repo, branch)))).toEqual(before);
  expect(namesIn(`${repo.path}-wt`)).toEqual(
    Object.keys(places)
      .map((branch) => branch.split('/')[0])
      .sort(),
  );
  await expectTidy(repo);
  await succeed(repo, 'undo');
  expect(trees.map(stateOf)).toEqual(before);
  await expectTidy(repo);
});

test('half a swap is refused, whether it is named or ticked', async () => {
  const repo = shop();
  const trees = [stray(repo, 'a', 'shop-wt/b'), stray(repo, 'b', 'shop-wt/a')];
  const before = trees.map(stateOf);
  expect(refusalCodes(await plan(repo, 'migrate', { targets: ['a'] }))).toEqual(['destination_conflict']);
  const confirm = [(await plan(repo, 'migrate')).plan.items[0].fingerprint];
  expect((await plan(repo, 'migrate', { confirm })).results).toMatchObject([{ outcome: 'refused' }]);
  repo.git('worktree', 'lock', trees[0].path);
  expect(await migrate(repo)).toMatchObject({ blocked: 2 });
  expect(trees.map(stateOf)).toEqual(before);
});

test('worktrees inside one that moves go home, stay at home, or move along', async () => {
  const repo = shop();
  const outer = stray(repo, 'outer', 'shop-wt');
  const own = stateOf(outer);
  const [resident, inner] = [stray(repo, 'resident', 'shop-wt/resident'), stray(repo, 'inner', 'shop-wt/build/inner')];
  repo.git('worktree', 'add', '--detach', join(outer.path, 'build/detached'));
  const before = [resident, inner].map(stateOf);
  const report = await migrate(resident);
  expect(report).toMatchObject({ ok: true, moved: 2, steps: [{ branch: 'outer' }, { branch: 'inner' }] });
  expect(report.moved_current).toBeUndefined();
  expect([resident, homeOf(repo, 'inner')].map(stateOf)).toEqual(before);
  expect(stateOf(homeOf(repo, 'outer'))).toMatchObject({ ...own, files: own.files });
  expect(stateOf(homeOf(repo, 'outer/build/detached'))).toMatchObject({ top: true });
  await expectTidy(repo);

  await succeed(repo, 'undo');
  expect([resident, inner].map(stateOf)).toEqual(before);
  expect(stateOf(outer).index).toBe(own.index);
  await expectTidy(repo);
});

test('a held or locked worktree inside keeps the outer one in place', async () => {
  const repo = shop();
  stray(repo, 'outer');
  const inner = stray(repo, 'inner', 'elsewhere/outer/build/inner');
  repo.git('worktree', 'lock', inner.path);
  await startClaude(inner.path);
  expect(refusalCodes(await migrate(repo, { targets: ['outer'] }))).toEqual(['live_agent', 'locked_inside']);
});

test('submodules, nested ones too, work at a new depth and keep their unpushed commits', async () => {
  const deep = makeRepo({ deep: '' }, { name: 'deep' });
  const library = makeRepo({ library: '' }, { name: 'library' });
  library.git('submodule', 'add', deep.path, 'deep');
  library.commit();
  const repo = shop();
  repo.git('submodule', 'add', library.path, 'vendor/library');
  repo.commit();
  const tree = stray(repo, 'fix/deep/cart', 'cart');
  tree.git('submodule', 'update', '--init', '--recursive');
  const within = ({ path }) =>
    ['', 'vendor/library', 'vendor/library/deep'].map((name) => new Checkout(join(path, name)));
  within(tree)[2].commit({ unpushed: '' });
  const before = within(tree).map(stateOf);
  const bytes = describeFolder(tree.path);

  await succeed(repo, 'migrate');
  expect(within(homeOf(repo, 'fix/deep/cart')).map(stateOf)).toEqual(before);
  await succeed(repo, 'undo');
  expect(describeFolder(tree.path)).toEqual(bytes);

  const byHand = new Checkout(join(sandbox(), 'by/hand'));
  mkdirSync(join(sandbox(), 'by'));
  renameSync(tree.path, byHand.path);
  await succeed(repo, 'repair', { path: byHand.path });
  expect(within(byHand).map(stateOf)).toEqual(before);
});

test("other repositories' worktrees stay connected, and one at a stale path of ours is not touched", async () => {
  const repo = shop();
  const tree = stray(repo, 'cart');
  const other = makeRepo(undefined, { name: 'other' });
  other.worktree('guest', { path: join(tree.path, 'build/guest') });
  const nested = makeRepo(undefined, { name: 'elsewhere/cart/build/nested' });
  const outpost = nested.worktree('outpost', { path: join(sandbox(), 'outpost') });
  rmSync(repo.worktree('stale').path, { recursive: true });
  const squatter = other.worktree('squatter', { path: homeOf(repo, 'stale').path });
  const before = [outpost, squatter].map(stateOf);

  await succeed(repo, 'migrate');
  expect([outpost, squatter].map(stateOf)).toEqual(before);
  expect(other.git('worktree', 'list', '--porcelain')).toContain(`${homeOf(repo, 'cart/build/guest').path}\n`);
  other.git('worktree', 'lock', homeOf(repo, 'cart/build/guest').path);
  expect(refusalCodes(await plan(repo, 'undo'))).toEqual(['locked_inside']);
});

test('relative links between a worktree and its repository stay relative', async (context) => {
  selectNewGit(context);
  const repo = makeRepo(undefined, { init: ['--ref-format=reftable', '--object-format=sha256'] });
  repo.git('worktree', 'add', '--relative-paths', '-b', 'fix/cart', join(sandbox(), 'cart'));
  await succeed(repo, 'migrate');
  expect(homeOf(repo, 'fix/cart').read('.git')).toBe('gitdir: ../../../shop/.git/worktrees/cart\n');
  expect(repo.read('.git/worktrees/cart/gitdir')).toBe('../../../../shop-wt/fix/cart/.git\n');
  await expectTidy(repo);
});

test('its own hooks path and core.worktree follow it, and absolute links stay absolute', async () => {
  const repo = shop();
  const tree = stray(repo, 'cart').write({ 'hooks/pre-commit': '#!/bin/sh\necho rejected; exit 1\n' });
  chmodSync(join(tree.path, 'hooks/pre-commit'), 0o755);
  repo.git('config', 'extensions.worktreeConfig', 'true');
  tree.git('config', '--worktree', 'core.hooksPath', join(tree.path, 'hooks'));
  tree.git('config', '--worktree', 'core.worktree', tree.path);
  const [before, config] = [stateOf(tree), repo.read('.git/config')];
  expect(JSON.stringify((await plan(repo, 'migrate')).plan)).toContain('core.worktree');

  const home = homeOf(repo, 'cart');
  expect((await migrate(repo)).steps[0].hooks).toEqual({ outcome: 'set', path: join(home.path, 'hooks'), enabled: [] });
  expect(stateOf(home)).toEqual(before);
  expect(() => home.git('commit', '-m', 'x')).toThrow('rejected');
  expect([home.read('.git'), repo.read('.git/config')]).toEqual([`gitdir: ${repo.path}/.git/worktrees/cart\n`, config]);
  await succeed(repo, 'undo');
  expect(() => tree.git('commit', '-m', 'x')).toThrow('rejected');
});

test("a worktree's own direnv approval moves with it", async () => {
  const repo = shop();
  const [trusted] = ['a', 'b'].map((name) => stray(repo, name).write({ '.envrc': 'export A=1\n' }));
  execFileSync('direnv', ['allow', join(trusted.path, '.envrc')]);
  expect((await migrate(repo)).steps.map(({ envrc }) => envrc.outcome)).toEqual(['approved', 'differs']);
  expect(await Promise.all(['a', 'b'].map((name) => readEnvrcTrust(homeOf(repo, name).path)))).toEqual([
    'allowed',
    'unset',
  ]);
});

test('a stopped merge goes on after the move, and a stopped rebase is left alone', async () => {
  const repo = shop();
  const [merging, rebasing] = ['merging', 'rebasing'].map((name) =>
    repo.worktree(name, { path: join(sandbox(), name) }),
  );
  for (const tree of [merging, rebasing, repo]) tree.commit({ 'README.md': tree.path });
  merging.tryGit('merge', 'main');
  rebasing.tryGit('rebase', 'main');
  const report = await migrate(repo);
  expect(report).toMatchObject({ steps: [{ after: { in_progress: 'merge' } }], exceptions: [{ path: rebasing.path }] });
  const home = homeOf(repo, 'merging');
  home.commit({ 'README.md': 'both' });
  expect(home.head('HEAD^2')).toBe(repo.head());
});

test('a container that is a link, a bare repository and a branch without a commit all work', async () => {
  const bare = new Checkout(join(sandbox(), 'bare.git'));
  shop().git('clone', '-q', '--bare', '.', bare.path);
  mkdirSync(join(sandbox(), 'real'));
  symlinkSync('real', `${bare.path}-wt`);
  stray(bare, 'cart').git('checkout', '-q', '--orphan', 'unborn');
  await succeed(bare, 'migrate');
  expect(existsSync(join(sandbox(), 'real/unborn/.env'))).toBe(true);
  expect((await migrate(bare)).steps).toEqual([]);
});
