import { existsSync } from 'node:fs';
import { agentwt } from '../../support/cli';
import { describeFolder, makeRepo } from '../../support/repo';
import { expect, HOSTS, test } from '../fixtures';
import { expectAccessible, rowOf, select, showRepository } from './screens';

function repoWithLanded(name: string, ...branches: string[]) {
  const repo = makeRepo({ '.gitignore': 'node_modules\n.env\n' }, { name });
  const worktrees = branches.map((branch) => {
    const worktree = repo.worktree(branch);
    worktree.commit({ [`${branch}.txt`]: branch });
    repo.squash(branch);
    return worktree.write({ 'node_modules/a/index.js': 'x'.repeat(50_000), '.env': 'KEY=1' });
  });
  return { repo, worktrees };
}

for (const host of HOSTS) {
  test(`${host}: a landed worktree goes in one click, and Undo brings it back`, async ({ open }) => {
    const { repo, worktrees } = repoWithLanded('shop', 'login');
    const [{ path }] = worktrees;
    const before = describeFolder(path);
    const { page } = await open(host, { repositories: [repo] });
    await showRepository(page);

    await rowOf(page, 'login').getByRole('button', { name: 'Remove' }).click();
    await expect(rowOf(page, 'login')).toHaveCount(0);
    expect([existsSync(path), repo.git('branch', '--list', 'login')]).toEqual([false, '']);
    await page.getByRole('button', { name: 'Undo' }).click();
    await expect(rowOf(page, 'login')).toContainText('squashed');
    expect(describeFolder(path)).toEqual(before);
  });
}

test('work at stake needs a tick, a changed plan is shown again, and the archive restores it', async ({ open }) => {
  const repo = makeRepo();
  const draft = repo.worktree('draft').write({ 'notes.txt': 'only here' });
  const { page } = await open('browser', { repositories: [repo] });
  const dialog = page.getByRole('dialog');
  const confirm = dialog.getByRole('button', { name: 'Remove' });
  await showRepository(page);
  await select(page, 'draft');
  await page.keyboard.press('ControlOrMeta+Backspace');
  await expect(dialog).toContainText('notes.txt');
  await expect(confirm).toBeDisabled();
  await expectAccessible(page);

  await dialog.getByLabel('Force').check();
  await expect(confirm).toBeEnabled();
  draft.write({ 'later.txt': 'written after the plan' });
  await confirm.click();
  await expect(dialog.getByRole('alert')).toContainText('This is the new plan');
  await expect(dialog).toContainText('later.txt');
  expect(existsSync(draft.path)).toBe(true);
  await confirm.click();
  await dialog.getByRole('button', { name: 'Done' }).click();
  expect(existsSync(draft.path)).toBe(false);

  await page.getByRole('tab', { name: 'Archive' }).click();
  await expect(page.getByRole('heading', { name: /^1 entry, / })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Restore draft' }).click();
  await expect(page.getByRole('heading', { name: 'The archive is empty' })).toBeVisible();
  expect(draft.read('later.txt')).toBe('written after the plan');
  await expectAccessible(page);
});

test('the keyboard alone cleans up two repositories, but for what it unticks', async ({ open }) => {
  const [shop, api] = [repoWithLanded('shop', 'login', 'search'), repoWithLanded('api', 'tokens')];
  const { page } = await open('browser', { repositories: [shop.repo, api.repo] });
  const dialog = page.getByRole('dialog');
  const tabTo = async (target) => {
    await target.waitFor();
    while (!(await target.evaluate((element) => element === document.activeElement))) await page.keyboard.press('Tab');
  };
  await expect(page.getByRole('button', { name: 'Clean up all…' })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('clean every');
  await page.keyboard.press('Enter');
  await expect(dialog).toContainText(/The ticked worktrees take .* can be rebuilt/);
  await expectAccessible(page);

  await tabTo(dialog.getByLabel('search'));
  await page.keyboard.press('Space');
  await tabTo(dialog.getByRole('button', { name: 'Clean up 2' }));
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('status')).toHaveText('2 done');
  expect([...shop.worktrees, ...api.worktrees].map(({ path }) => existsSync(path))).toEqual([false, true, false]);
  await expectAccessible(page);

  await tabTo(dialog.getByRole('button', { name: /^Slim these/ }));
  await page.keyboard.press('Enter');
  await expect(dialog).toContainText('node_modules');
  await expectAccessible(page);
  await tabTo(dialog.getByRole('button', { name: 'Slim 2' }));
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('status')).toHaveText('2 done');
  const { entries } = agentwt(shop.repo, ['archive', 'list', '--all', '--json']).json();
  expect(entries.map(({ slimmed }) => slimmed.length)).toEqual([1, 1]);
});

test('a purge always asks first', async ({ open }) => {
  const { repo } = repoWithLanded('shop', 'login');
  agentwt(repo, ['clean', '--yes']);
  const entries = () => agentwt(repo, ['archive', 'list', '--json']).json().entries;
  const { page } = await open('browser', { repositories: [repo] });
  await showRepository(page);
  await page.keyboard.press('4');
  await page.getByRole('button', { name: 'Purge login' }).click();
  const confirm = page.getByRole('dialog').getByRole('button', { name: 'Purge' });
  await expect(confirm).toBeEnabled();
  await expect(confirm).not.toBeFocused();
  expect(entries()).toHaveLength(1);
  await confirm.click();
  await page.getByRole('button', { name: 'Done' }).click();
  await expect(page.getByRole('heading', { name: 'The archive is empty' })).toBeVisible();
  expect(entries()).toEqual([]);
});
