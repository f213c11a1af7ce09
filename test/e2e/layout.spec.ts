import { existsSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { homeOf, shop, stateOf, stray } from '../migration/trees';
import { Checkout } from '../support/repo';
import { expect, test } from './fixtures';
import { expectAccessible, rowOf, showRepository } from './window/screens';

/** An Electron archive that holds one file: four lengths, a padded table of contents, then the content. */
function asarOf(name: string, content: string) {
  const table = JSON.stringify({ files: { [name]: { size: content.length, offset: '0' } } });
  const padded = Math.ceil(table.length / 4) * 4;
  const lengths = Buffer.from(new Uint32Array([4, padded + 8, padded + 4, table.length]).buffer);
  return Buffer.concat([lengths, Buffer.from(table.padEnd(padded, '\0') + content)]);
}

test('desktop: Remove, Undo and Migrate keep a worktree that holds an .asar file, byte for byte', async ({ open }) => {
  const repo = shop();
  const asar = asarOf('hello.txt', 'hello');
  const tree = repo.worktree('fix/cart', { path: `${repo.path}-cart` });
  tree.commit({ 'tracked.asar': asar });
  repo.squash('fix/cart');
  tree.write({ 'build/app.asar': asar, '.env': 'KEY=1\n' });
  const before = stateOf(tree);
  const { page, app } = await open('desktop', { repositories: [repo] });
  const inside = join(repo.path, 'tracked.asar/hello.txt');
  expect(await app.evaluate((_, file) => process.getBuiltinModule('fs').readFileSync(file, 'utf8'), inside)).toBe(
    'hello',
  );
  const undo = page.getByRole('region', { name: 'Notifications' }).getByRole('button', { name: 'Undo' });
  await showRepository(page);

  await rowOf(page, 'fix/cart').getByRole('button', { name: 'Remove' }).click();
  await expect(rowOf(page, 'fix/cart')).toHaveCount(0);
  expect(existsSync(tree.path)).toBe(false);
  await undo.click();
  await expect(rowOf(page, 'fix/cart')).toContainText('squashed');
  expect(stateOf(tree)).toEqual(before);
  await page.getByRole('button', { name: 'Dismiss' }).last().click();

  // With work in it, Migrate is the row's next action.
  const dirty = stateOf(tree.write({ 'untracked.asar': asar }));
  await rowOf(page, 'fix/cart').getByRole('button', { name: 'Migrate' }).click();
  const home = homeOf(repo, 'fix/cart');
  await expect(page.getByText(`Moved to ${home.path}`)).toBeVisible();
  await expect(rowOf(page, 'fix/cart')).not.toContainText('misplaced');
  expect([stateOf(home), existsSync(tree.path)]).toEqual([dirty, false]);
  expect(readFileSync(join(home.path, 'build/app.asar'))).toEqual(asar);
  await undo.last().click();
  await expect(page.getByText(`Moved to ${tree.path}.`)).toBeVisible();
  expect([stateOf(tree), existsSync(home.path)]).toEqual([dirty, false]);
});

test('the Layout tab shows what is out of place, repairs it, and migrates all that can move', async ({ open }) => {
  const repo = shop();
  const trees = [stray(repo, 'a', 'shop-wt/b'), stray(repo, 'b', 'shop-wt/a'), stray(repo, 'fix/linked')];
  symlinkSync('../outside', join(trees[2].path, 'link'));
  const locked = stray(repo, 'locked');
  repo.git('worktree', 'lock', locked.path);
  trees.push(new Checkout(`${repo.path}-by-hand`), new Checkout(join(repo.path, '../.hidden')));
  renameSync(stray(repo, 'far').path, trees[4].path);
  renameSync(stray(repo, 'moved').path, trees[3].path);
  const before = trees.map(stateOf);
  const { page } = await open('browser', { repositories: [repo] });
  const [line, dialog] = [
    (name: string) => page.getByRole('listitem', { name, exact: true }),
    page.getByRole('dialog'),
  ];
  await showRepository(page);
  await page.keyboard.press('3');

  await expect(line('locked')).toContainText('blocked');
  await expect(line('locked').getByRole('button', { name: 'Migrate' })).toBeDisabled();
  await expect(page.getByText('via staging')).toHaveCount(1);
  await expectAccessible(page);

  await line('fix/linked').getByRole('button', { name: 'Migrate' }).click();
  await expect(dialog).toContainText('link → ../outside');
  await page.keyboard.press('Escape');
  expect(existsSync(trees[2].path)).toBe(true);

  await line('a').getByRole('button', { name: 'Migrate' }).click();
  await expect(dialog.getByRole('button', { name: 'Migrate 2' })).toBeEnabled();
  await page.keyboard.press('Escape');

  await line('far').getByRole('button', { name: 'Locate' }).click();
  await dialog.getByRole('textbox').fill(trees[4].path);
  await page.keyboard.press('Enter');
  await line('moved').getByRole('button', { name: 'Repair' }).click();
  await expect(page.getByRole('heading', { name: '6 worktrees belong somewhere else' })).toBeVisible();
  await page.getByRole('button', { name: 'Migrate all' }).click();
  await dialog.getByRole('button', { name: /^Migrate/ }).click();
  await expect(page.getByText('1 worktree belongs somewhere else')).toBeVisible();
  expect(['a', 'b', 'fix/linked', 'moved', 'far'].map((branch) => stateOf(homeOf(repo, branch)))).toEqual(before);
  expect(existsSync(locked.path)).toBe(true);
});
