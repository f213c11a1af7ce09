import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { killAtEachStep } from '../support/crash';
import { succeed } from '../support/operate';
import { expectTidy, homeOf, otherDevice, shop, stateOf, stray } from './scene';

function sceneOf(places: Record<string, string>, ...watched: string[]) {
  const repo = shop();
  const trees = Object.entries(places).map(([branch, where]) => stray(repo, branch, where));
  const homes = Object.keys(places).map((branch) => homeOf(repo, branch));
  const before = trees.map(stateOf);
  const check = async (recovered: string[]) => {
    const atHome = existsSync(join(homes[0].path, '.git')) && homes[0].read('staged.txt') === Object.keys(places)[0];
    expect((atHome ? homes : trees).map(stateOf)).toEqual(before);
    expect(recovered.join()).not.toMatch(atHome ? /^Rolled back/ : /^Finished/);
    await expectTidy(repo, ...watched);
  };
  return { at: repo, name: 'migrate' as const, check };
}

test('a swap that is killed at any step is finished or rolled back', { timeout: 300_000 }, async () => {
  expect(await killAtEachStep(() => sceneOf({ a: 'shop-wt/b', b: 'shop-wt/a' }))).toBeGreaterThan(10);
});

test('so is a copy across devices', { timeout: 300_000 }, async (context) => {
  const kills = await killAtEachStep(() => {
    const device = otherDevice(context);
    return sceneOf({ 'fix/cart': join(device, 'cart') }, device);
  });
  expect(kills).toBeGreaterThan(10);
});

test('so is the undo of a move below itself', { timeout: 300_000 }, async () => {
  const kills = await killAtEachStep(async () => {
    const { at, check } = sceneOf({ 'a/b': 'shop-wt/a' });
    await succeed(at, 'migrate');
    return { at, name: 'undo', check: () => check([]) };
  });
  expect(kills).toBeGreaterThan(5);
});
