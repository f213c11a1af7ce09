import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { killAtEachStep } from '../support/crash';
import { sandbox } from '../support/isolate';
import { operate, plan, refusalCodes, succeed } from '../support/operate';
import { Checkout, describeFolder, makeRepo } from '../support/repo';
import { expectTidy, namesIn, shop, stateOf, stray } from './scene';

function moveByHand({ path }: Checkout, where: string) {
  const to = join(sandbox(), where);
  mkdirSync(dirname(to), { recursive: true });
  renameSync(path, to);
  return new Checkout(to);
}
const lose = ({ path }: Checkout) => rmSync(path, { recursive: true });
const idsOf = (repo: Checkout) => namesIn(join(repo.path, '.git/worktrees'));

test.for([
  ['its new path', (repo, moved) => [repo, { path: moved.path }], '.far/away'],
  ['its new path, from outside any repository', (_, moved) => [{ path: sandbox() }, { path: moved.path }], '.far/away'],
  ['nothing, from inside it', (_, moved) => [{ path: join(moved.path, 'src') }, {}], '.far/away'],
  ['nothing, when it is near', (repo) => [repo, {}], 'near/by'],
  ['its branch, when it is near', (repo) => [repo, { path: 'cart' }], 'near/by'],
])('a folder that was moved by hand is reconnected, given %s', async ([, callOf, where]) => {
  const repo = shop();
  const tree = stray(repo, 'cart');
  const before = stateOf(tree);
  const moved = moveByHand(tree, where);
  const [at, input] = callOf(repo, moved);
  await succeed(at, 'repair', input);
  expect(stateOf(moved)).toEqual(before);
  await expectTidy(repo);
  await succeed(repo, 'undo');
  expect(repo.read('.git/worktrees/cart/gitdir')).toBe(`${tree.path}/.git\n`);
});

test('worktrees are reconnected after the repository has moved, after a swap by hand, and without a .git file', async () => {
  const old = shop();
  const trees = [stray(old, 'a'), stray(old, 'b'), stray(old, 'c'), stray(old, 'd', 'shop/build/d')];
  const before = trees.map(stateOf);
  const repo = moveByHand(old, 'renamed');
  await succeed(repo, 'repair', { path: trees[2].path });
  await succeed(repo, 'repair', { path: 'build/d' });
  const aside = moveByHand(trees[0], 'aside');
  moveByHand(trees[1], 'elsewhere/a');
  moveByHand(aside, 'elsewhere/b');
  trees[2].write({ '.git': null });
  await succeed(repo, 'repair');
  expect([trees[1], trees[0], trees[2], new Checkout(join(repo.path, 'build/d'))].map(stateOf)).toEqual(before);
  await expectTidy(repo);
});

test('one stale registration is archived and dropped, and its staged work survives a gc', async () => {
  const repo = shop();
  const [cart, tax] = ['cart', 'tax'].map((name) => stray(repo, name));
  const blob = cart.head(':staged.txt');
  [cart, tax].forEach(lose);
  expect((await operate(repo, 'repair')).results).toEqual([]);
  expect(idsOf(repo)).toEqual(['cart', 'tax']);

  const { results } = await succeed(repo, 'repair', { path: cart.path });
  expect(results[0].archive_id).toBeDefined();
  expect(idsOf(repo)).toEqual(['tax']);
  expect(repo.head('cart')).toBe(repo.head());
  repo.git('gc', '-q', '--prune=now');
  expect(repo.tryGit('cat-file', 'blob', blob)).toBeUndefined();
  await succeed(repo, 'undo');
  expect(repo.git('--git-dir=.git/worktrees/cart', 'show', ':staged.txt')).toBe('cart');
});

test("a stale registration is dropped without touching another repository's worktree at its path", async () => {
  const repo = shop();
  const tree = stray(repo, 'cart');
  lose(tree);
  makeRepo(undefined, { name: 'other' }).worktree('cart', { path: tree.path });
  const before = describeFolder(tree.path);
  await succeed(repo, 'repair', { path: tree.path });
  expect(describeFolder(tree.path)).toEqual(before);
  expect(existsSync(join(repo.path, '.git/worktrees/cart'))).toBe(false);
});

test('a copy, a sound worktree, a locked one and one on another system are left alone', async () => {
  const repo = shop();
  const [cart, locked, windows, twice] = ['cart', 'locked', 'windows', 'twice'].map((name) => stray(repo, name));
  cpSync(cart.path, `${cart.path}-copy`, { recursive: true });
  repo.git('worktree', 'lock', locked.path);
  [locked, windows].forEach(lose);
  repo.write({ '.git/worktrees/windows/gitdir': 'C:/work/windows/.git\n' });
  cpSync(moveByHand(twice, 'one').path, join(sandbox(), 'two'), { recursive: true });
  const before = describeFolder(repo.path);
  const codes = [];
  for (const path of [`${cart.path}-copy`, 'cart', 'locked', 'windows', 'twice']) {
    codes.push(...refusalCodes(await operate(repo, 'repair', { path })));
  }
  expect(codes).toEqual(['copy', 'intact', 'locked', 'other_system', 'ambiguous']);
  await expect(plan(repo, 'repair', { path: makeRepo(undefined, { name: 'other' }).path })).rejects.toThrow(
    'no registration',
  );
  expect(describeFolder(repo.path)).toEqual(before);
});

test('a reconnection that is killed at any step loses nothing', { timeout: 120_000 }, async () => {
  const kills = await killAtEachStep(() => {
    const repo = shop();
    const before = stateOf(stray(repo, 'cart', 'cart'));
    const moved = moveByHand(new Checkout(join(sandbox(), 'cart')), 'moved');
    const check = async () => {
      await operate(repo, 'repair');
      expect(stateOf(moved)).toEqual(before);
      await expectTidy(repo);
    };
    return { at: repo, name: 'repair', input: { path: moved.path }, check };
  });
  expect(kills).toBeGreaterThan(3);
});

test('so does the dropping of a stale registration', { timeout: 300_000 }, async () => {
  const kills = await killAtEachStep(() => {
    const repo = shop();
    const tree = stray(repo, 'cart');
    lose(tree);
    const check = async () => {
      if (!existsSync(join(repo.path, '.git/worktrees/cart'))) await succeed(repo, 'undo');
      expect(repo.git('--git-dir=.git/worktrees/cart', 'show', ':staged.txt')).toBe('cart');
    };
    return { at: repo, name: 'repair', input: { path: tree.path }, check };
  });
  expect(kills).toBeGreaterThan(3);
});
