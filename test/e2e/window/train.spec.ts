import { lines, makeRepo } from '../../support/repo';
import { expect, HOSTS, test } from '../fixtures';
import { expectAccessible, rowOf, showRepository } from './screens';

/** `hub` conflicts with the commit of `tax` and with the edit of `draft`, `stale` with the trunk. */
function collidingRepo() {
  const repo = makeRepo({ 'price.ts': lines() });
  const edit = (edits) => ({ 'price.ts': lines(edits) });
  repo.worktree('stale').commit(edit({ 28: 'stale' }));
  repo.worktree('hub').commit(edit({ 3: 'hub', 15: 'hub' }));
  repo.worktree('tax').commit(edit({ 3: 'const tax = 1;' }));
  repo.worktree('draft').write(edit({ 15: 'draft' }));
  const parked = repo.worktree('parked');
  parked.commit({ 'other.ts': 'parked\n' });
  repo.git('worktree', 'remove', parked.path);
  repo.commit(edit({ 28: 'trunk' }));
  return repo;
}

for (const host of HOSTS) {
  test(`${host}: the train shows the order, the matrix and the clashing lines`, async ({ open }) => {
    const { page } = await open(host, { repositories: [collidingRepo()] });
    await showRepository(page);
    await expect(rowOf(page, 'tax')).toContainText(/#[12]/);
    await expectAccessible(page);
    await page.getByRole('tab', { name: 'Train' }).click();

    await expect(page.getByRole('heading', { name: '2 of 4 can land on main' })).toBeVisible();
    await expect(page.getByRole('list', { name: 'Blocked by main' })).toContainText('stale');
    await expect(page.getByRole('list', { name: /^Blocked by (tax|draft)$/ })).toContainText('hub');
    await expect(
      page.getByRole('button', { name: /(hub and draft|draft and hub): uncommitted edits conflict/ }),
    ).toBeVisible();
    await expect(page.getByRole('region', { name: 'Most contested files' })).toContainText('price.ts');
    await expectAccessible(page);

    await page.getByRole('button', { name: /(hub and tax|tax and hub): commits conflict/ }).click();
    const sides = page.locator('.diff-code-delete, .diff-code-insert');
    await expect(sides).toHaveCount(2);
    expect((await sides.allTextContents()).sort()).toEqual(['const tax = 1;', 'hub']);
    await expect(page.locator('.diff-gutter-delete, .diff-gutter-insert')).toHaveText([/^\d+$/, /^\d+$/]);
    await expectAccessible(page);
    await page.keyboard.press('Escape');

    await page.getByRole('switch', { name: 'Branches without a worktree' }).click();
    await expect(page.getByRole('heading', { name: '3 of 5 can land on main' })).toBeVisible();
    await expect(page.getByRole('list', { name: 'Landing order' })).toContainText('parked');
  });
}

test('an empty train fills as soon as a file is saved', async ({ open }) => {
  const repo = makeRepo();
  const work = repo.worktree('work');
  const { page } = await open('browser', { repositories: [repo] });
  await showRepository(page);
  await page.keyboard.press('2');
  await expect(page.getByRole('heading', { name: 'Nothing is waiting to land' })).toBeVisible();
  await expectAccessible(page);
  work.write({ 'new.txt': 'new\n' });
  await expect(page.getByRole('list', { name: 'Landing order' })).toContainText('work');
});

test('a merge that a driver would decide is unknown, and a tab’s key works from "Needs you"', async ({ open }) => {
  const repo = makeRepo({ 'price.ts': lines(), 'news.md': lines(), '.gitattributes': 'news.md merge=union\n' });
  repo.worktree('cart').commit({ 'news.md': lines({ 3: 'cart' }), 'price.ts': lines({ 3: 'cart' }) });
  repo.worktree('tax').commit({ 'news.md': lines({ 3: 'tax' }), 'price.ts': lines({ 15: 'tax' }) });
  repo.worktree('hub').commit({ 'price.ts': lines({ 3: 'hub', 15: 'hub' }) });
  const { page } = await open('browser', { repositories: [repo] });
  await expect(page.getByText('cart, hub and tax conflict')).toBeVisible();
  await page.keyboard.press('2');
  await expect(page.getByText(/1 cannot be predicted\./)).toBeVisible();
  await expect(page.getByRole('button', { name: /a merge driver would decide · news\.md/ })).toBeVisible();
  await expectAccessible(page);
});
