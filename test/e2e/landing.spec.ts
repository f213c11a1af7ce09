import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sandbox } from '../support/isolate';
import { makeRepo } from '../support/repo';
import { expect, test } from './fixtures';
import { details, expectAccessible, rowOf, select, showRepository } from './window/screens';

function repoWith(...names: string[]) {
  const repo = makeRepo();
  const trees = names.map((name) => repo.worktree(`claude/${name}`));
  for (const [i, tree] of trees.entries()) tree.commit({ [`${names[i]}.ts`]: `${names[i]}\n` }, `Add ${names[i]}`);
  return { repo, trees };
}

/** A check that fails on `broken.ts`, and that holds the step of `cart.ts` until `release` is called. */
function gatedCheck() {
  const gate = join(sandbox(), 'gate');
  const script = `if [ -f broken.ts ]; then echo 1 test failed; exit 1; fi
    while [ -f cart.ts ] && [ ! -f '${gate}' ]; do sleep 0.05; done; echo all tests passed`;
  writeFileSync(join(sandbox(), 'check.sh'), script);
  return { settings: { check_command: ['sh', join(sandbox(), 'check.sh')] }, release: () => writeFileSync(gate, '') };
}

test('the train lands step by step in Electron, and Undo takes it back', async ({ open }) => {
  const { repo } = repoWith('auth', 'broken', 'cart', 'tax');
  const before = repo.head();
  const { settings, release } = gatedCheck();
  const { page } = await open('desktop', { repositories: [repo], settings });
  const dialog = page.getByRole('dialog');
  const steps = dialog.getByRole('list', { name: 'Steps of the train' }).getByRole('listitem');
  await showRepository(page);
  await page.getByRole('tab', { name: 'Train' }).click();
  await page.getByRole('button', { name: 'Land the train…' }).click();
  await expect(steps).toHaveCount(4);
  await expectAccessible(page);
  expect(repo.head()).toBe(before);

  await dialog.getByRole('button', { name: 'Land 4' }).click();
  await expect(steps).toContainText(['landed', 'skipped', 'landing', 'waiting']);
  await expect(dialog.getByRole('log')).toContainText('1 test failed');
  expect(repo.git('ls-files')).toBe('README.md\nauth.ts');
  await expectAccessible(page);
  release();
  await expect(dialog.getByRole('button', { name: 'Clean up what landed…' })).toBeVisible();
  expect(repo.git('ls-files')).toBe('README.md\nauth.ts\ncart.ts\ntax.ts');
  await expectAccessible(page);

  await dialog.getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByText(/^main is at \w+ again/)).toBeVisible();
  expect([repo.head(), repo.git('status', '-s'), existsSync(join(repo.path, 'tax.ts'))]).toEqual([before, '', false]);
});

test('Stop ends the train, and what landed can be cleaned up', async ({ open }) => {
  const { repo, trees } = repoWith('auth', 'cart', 'tax');
  const { page } = await open('browser', { repositories: [repo], settings: gatedCheck().settings });
  const dialog = page.getByRole('dialog');
  await showRepository(page);
  await page.keyboard.press('Shift+L');
  await dialog.getByRole('button', { name: 'Land 3' }).click();
  await expect(dialog.getByRole('log')).toContainText('claude/cart $');
  await dialog.getByRole('button', { name: 'Stop' }).click();
  await dialog.getByRole('button', { name: 'Clean up what landed…' }).click();
  await dialog.getByRole('button', { name: 'Clean up', exact: true }).click();
  await expect(dialog.getByRole('button', { name: 'Done' })).toBeVisible();
  expect([repo.git('ls-files'), trees.map(({ path }) => existsSync(path))]).toEqual([
    'README.md\nauth.ts',
    [false, true, true],
  ]);
});

test('a row is merged, picked from and synced, each after its plan', async ({ open }) => {
  const { repo, trees } = repoWith('auth', 'cart');
  trees[1].commit({ 'coupon.ts': 'coupon\n' }, 'Add coupons');
  const { page } = await open('browser', { repositories: [repo] });
  const dialog = page.getByRole('dialog');
  const confirm = async (verb: string, file: string) => {
    await expect(dialog).toContainText(`${file} (new)`);
    await expectAccessible(page);
    await dialog.getByRole('button', { name: verb }).click();
    await dialog.getByRole('button', { name: 'Done' }).click();
  };
  await showRepository(page);
  await rowOf(page, 'claude/auth').getByRole('button', { name: 'Merge' }).click();
  await confirm('Merge', 'auth.ts');

  await select(page, 'claude/cart');
  await details(page).getByRole('checkbox', { name: 'Pick Add coupons' }).check();
  await expectAccessible(page);
  await details(page).getByRole('button', { name: 'Cherry-pick 1 commit…' }).click();
  await confirm('Cherry-pick', 'coupon.ts');
  expect(repo.git('ls-files')).toBe('README.md\nauth.ts\ncoupon.ts');

  await details(page).getByRole('button', { name: 'Sync' }).click();
  await confirm('Sync', 'auth.ts');
  expect(trees[1].read('auth.ts')).toBe('auth\n');
});

test('a queued branch that was moved under its checkout is named so', async ({ open }) => {
  const { repo, trees } = repoWith('auth');
  trees[0].git('update-ref', 'refs/heads/main', 'HEAD');
  const { page } = await open('browser', { repositories: [repo], settings: { queued_branches: ['main'] } });
  await showRepository(page);
  await expect(rowOf(page, 'main')).toContainText('moved under it');
  await select(page, 'main');
  await expect(details(page)).toContainText('switch --detach');
  await expect(details(page)).not.toContainText('1 staged');
  await expectAccessible(page);
  repo.git('reset', '-q', '--hard');
  await expect(rowOf(page, 'main')).toContainText('queued branch');
});

test('the keyboard alone cleans up, migrates and lands', async ({ open }) => {
  const { repo, trees } = repoWith('auth', 'cart');
  repo.squash('claude/auth');
  const stray = repo.worktree('tax', { path: join(sandbox(), 'elsewhere') });
  stray.commit({ 'tax.ts': 'tax\n' });
  const { page } = await open('desktop', { repositories: [repo] });
  const dialog = page.getByRole('dialog');
  const pressFocused = async (name: string) => {
    await expect(dialog.getByRole('button', { name, exact: true })).toBeFocused();
    await page.keyboard.press('Enter');
  };
  await expect(page.getByRole('navigation').getByRole('button', { name: /^shop/ })).toBeVisible();
  await page.keyboard.press(']');
  await expect(rowOf(page, 'claude/auth')).toContainText('squashed');

  await page.keyboard.press('Shift+C');
  await pressFocused('Clean up');
  await pressFocused('Done');
  await expect(rowOf(page, 'claude/auth')).toHaveCount(0);

  await page.keyboard.press('/');
  await page.keyboard.type('tax');
  await expect(rowOf(page, 'claude/cart')).toHaveCount(0);
  await page.keyboard.press('ArrowDown');
  await expect(details(page).getByRole('button', { name: 'Migrate' })).toBeEnabled();
  await page.keyboard.press('Shift+M');
  await expect(rowOf(page, 'tax').getByRole('button', { name: 'Merge' })).toBeVisible();

  await page.keyboard.press('Shift+L');
  await pressFocused('Land 2');
  await pressFocused('Done');
  expect(repo.git('ls-files')).toBe('README.md\nauth.ts\ncart.ts\ntax.ts');
  expect([trees[0].path, stray.path, `${repo.path}-wt/tax`].map((path) => existsSync(path))).toEqual([
    false,
    false,
    true,
  ]);
});
