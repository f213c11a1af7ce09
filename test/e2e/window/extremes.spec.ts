import { execFileSync } from 'node:child_process';
import { readSettings } from '../../../main/settings/store';
import { lines, makeRepo } from '../../support/repo';
import { expect, test } from '../fixtures';
import { details, rowOf, select, showRepository } from './screens';

test('markup in names, subjects and files stays text', async ({ open }) => {
  const markup = '<img/src=x/onerror=alert(1)>';
  const file = '<img src=x>.html';
  const repo = makeRepo({ [file]: 'start\n' });
  repo.worktree(markup, { path: `${repo.path}-one` }).commit({ [file]: `${markup}\n` }, `<b>${markup}</b>`);
  repo.worktree('other').commit({ [file]: '<script>alert(2)</script>\n' });
  const { page } = await open('browser', { repositories: [repo] });
  const injected = page.locator('img[src*=x]:not([alt]), b, body script');

  await expect(page.getByRole('main')).toContainText(markup);
  await expect(injected).toHaveCount(0);
  await showRepository(page);
  await page.locator('.row-name', { hasText: markup }).click();
  await expect(details(page)).toContainText(`<b>${markup}</b>`);
  await page.keyboard.press('d');
  await expect(page.locator('.diff-code-insert')).toHaveText(markup);
  await expect(injected).toHaveCount(0);
  await page.keyboard.press('Escape');
  await page.keyboard.press('2');
  await page.locator('.siding button').click();
  await expect(page.getByRole('dialog')).toContainText('<script>alert(2)</script>');
  await expect(injected).toHaveCount(0);
});

test('of 1,000 rows, only those in view are drawn', async ({ open }) => {
  const repo = makeRepo();
  const head = repo.head();
  const input = Array.from({ length: 999 }, (_, n) => `create refs/heads/task-${n + 1} ${head}\n`).join('');
  execFileSync('git', ['update-ref', '--stdin'], { cwd: repo.path, input });
  const { page } = await open('browser', { repositories: [repo] });
  await showRepository(page);

  await expect(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '1002');
  await page.keyboard.press('End');
  await expect(rowOf(page, 'task-999')).toBeInViewport();
  expect(await page.getByRole('row').count()).toBeLessThan(60);
  await page.keyboard.press('ControlOrMeta+a');
  await expect(details(page)).toContainText('1000 selected');
  await page.getByLabel('Filter worktrees').fill('task-77');
  await expect(page.locator('.row-name')).toHaveCount(11);
  await expect(details(page)).toContainText('11 selected');
});

test('of 10,000 changed lines, only those in view are drawn', async ({ open }) => {
  const repo = makeRepo();
  repo.worktree('big').commit({ 'big.ts': lines({}, 10_000), 'last.ts': 'const last = 1;\n' });
  const { page } = await open('browser', { repositories: [repo] });
  await showRepository(page);
  await select(page, 'big');
  await page.keyboard.press('d');
  await page.getByRole('button', { name: /^last\.ts/ }).click();
  await expect(page.locator('.diff-code', { hasText: 'line 10000' })).toBeInViewport();
  expect(await page.locator('.diff-line').count()).toBeLessThan(400);
});

test('just past its limits, the window lists, highlights and remembers less, and still works', async ({ open }) => {
  const repo = makeRepo();
  const input = Array.from({ length: 31 }, (_, n) => `create refs/heads/task-${n} ${repo.head()}\n`).join('');
  execFileSync('git', ['update-ref', '--stdin'], { cwd: repo.path, input });
  const statement = (length: number) => `const a = '${'x'.repeat(length - 13)}';\n`;
  repo.worktree('long').commit({ 'at.ts': statement(500), 'past.ts': statement(501), clash: 'long\n' });
  repo.worktree('other').commit({ clash: 'other\n' });
  const dismissed = Array.from({ length: 500 }, (_, n) => `old ${n}`);
  const { page } = await open('browser', { repositories: [repo], settings: { dismissed } });

  await page
    .getByRole('button', { name: /^Dismiss: / })
    .first()
    .click();
  await expect.poll(async () => (await readSettings()).dismissed.slice(0, -1)).toEqual(dismissed.slice(1));

  await showRepository(page);
  await select(page, 'long');
  await page.keyboard.press('d');
  await expect(page.locator('.diff-code-insert', { hasText: 'const a' })).toHaveCount(2);
  await expect(page.locator('.diff-code-insert .keyword')).toHaveCount(1);
  await page.keyboard.press('Escape');

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('task-');
  await expect(page.getByRole('option', { name: /task-/ })).toHaveCount(30);
});
