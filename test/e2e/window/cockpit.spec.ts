import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeRepo } from '../../support/repo';
import { expect, HOSTS, test } from '../fixtures';
import { details, expectAccessible, makeDemo, rowOf, select, showRepository } from './screens';

const settingsFile = () => join(process.env.AGENTWT_HOME!, 'settings.json');
const storedSettings = () => JSON.parse(readFileSync(settingsFile(), 'utf8'));

for (const host of HOSTS) {
  test(`${host}: the first run offers the demo, whose rows show their proof and their diff`, async ({ open }) => {
    const { page } = await open(host);
    const offer = page.getByRole('button', { name: 'Try the demo' });
    await offer.waitFor();
    await expectAccessible(page);
    await offer.click();

    await expect(rowOf(page, 'claude/login')).toContainText('squashed');
    await expectAccessible(page);
    await select(page, 'claude/login');
    await expect(details(page)).toContainText(/Its work is in .*main as the single commit [0-9a-f]{7}/);

    await select(page, 'claude/discounts');
    await expect(details(page)).toContainText('Read discount codes');
    await expectAccessible(page);
    await page.keyboard.press('d');
    await expect(page.locator('.diff-code-insert .token.keyword').first()).toHaveText('export');
    await expectAccessible(page);
    await page.keyboard.press('Escape');
    await expect(page.getByRole('grid')).toBeFocused();
  });
}

test('repositories are added by path or by a scan, and a wrong path is explained', async ({ open }) => {
  const shop = makeRepo();
  makeRepo(undefined, { name: 'api' });
  const { page } = await open('browser');
  const field = page.getByRole('dialog').getByRole('textbox');

  await page.getByRole('button', { name: 'Add a repository' }).click();
  await field.fill(process.env.HOME!);
  await field.press('Enter');
  await expect(page.getByRole('alert')).toContainText(/repository/);
  await expectAccessible(page);
  await field.fill(shop.path);
  await field.press('Enter');
  await expect(rowOf(page, 'main')).toBeVisible();

  await page.getByRole('button', { name: /^Scan a folder/ }).click();
  await field.fill(dirname(shop.path));
  await field.press('Enter');
  await expect(page.getByText('already watched')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Add 1 repository' }).click();
  await expect(page.getByRole('navigation').getByRole('button', { name: 'api' })).toBeVisible();
});

test('"Needs you" leads to its rows, and can be dismissed down to nothing', async ({ open }) => {
  const { page } = await open('browser', { repositories: [makeDemo()] });
  await page
    .getByRole('button', { name: /^Abandoned work in/ })
    .first()
    .click();
  await details(page).getByRole('button', { name: 'Copy the rescue command' }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('git');

  await page.keyboard.press('0');
  await expect(page.getByRole('heading', { name: /^Conflicts/ })).toBeVisible();
  await expectAccessible(page);
  const urgent = page.locator('section:not(.calm) > .card').getByRole('button', { name: /^Dismiss: / });
  for (let left = await urgent.count(); left > 0; left--) {
    await urgent.first().click();
    await expect(urgent).toHaveCount(left - 1);
  }
  await page.reload();
  await expect(page.getByRole('heading', { name: 'Nothing needs you' })).toBeVisible();
  await expect(page).toHaveTitle('Agentwt');
  await expectAccessible(page);
});

test('the keyboard filters, selects and finds, and the view is remembered', async ({ open }) => {
  const demo = makeDemo();
  const { page } = await open('browser', { repositories: [demo] });
  await showRepository(page);
  await page.keyboard.press('/');
  await page.keyboard.type('claude/search');
  await expect(page.getByRole('row')).toHaveCount(3);
  await page.keyboard.press('Enter');
  await page.keyboard.press('Shift+ArrowDown');
  await expect(details(page).getByRole('heading', { name: '2 selected' })).toBeVisible();
  await page.keyboard.press('c');
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/search\n.*search-any-case$/);

  await page.getByRole('button', { name: 'Worktree', exact: true }).click();
  await expect.poll(() => storedSettings().view?.[`table:${demo.path}`]).toMatchObject({ reversed: true });
  await page.reload();
  await showRepository(page);
  await expect(page.locator('.row-name')).toHaveText(['claude/search-any-case', 'claude/search']);

  await page.keyboard.press('ControlOrMeta+k');
  await expectAccessible(page);
  await page.keyboard.type('wishlist');
  await page.keyboard.press('Enter');
  await expect(rowOf(page, 'claude/wishlist')).toHaveAttribute('aria-selected', 'true');
});

test('a disabled action says why', async ({ open }) => {
  const repo = makeRepo();
  repo.git('branch', 'spare');
  const { page } = await open('browser', { repositories: [repo] });
  await showRepository(page);
  await select(page, 'spare', { button: 'right' });
  const editor = page.getByRole('menuitem', { name: /Open in editor/ });
  await expect(editor).toBeDisabled();
  await expect(editor).toContainText('This branch has no worktree.');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Fetch' }).hover();
  await expect(page.getByRole('tooltip')).toHaveText('This repository has no remote.');
});

test('settings are saved, overridden for one repository, and refused with the cause', async ({ open }) => {
  const repo = makeRepo();
  const { page } = await open('browser', { repositories: [repo] });
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByLabel('Check command', { exact: true }).fill('npm run "unit tests"');
  await page.getByLabel('Stranded after').fill('soon');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('expected a duration');
  await expectAccessible(page);

  await page.getByLabel('Settings for').selectOption({ label: 'Only shop' });
  await page.getByRole('button', { name: 'Squash' }).click();
  await expect(page.getByText('overridden')).toBeVisible();
  expect(storedSettings()).toEqual({
    version: 1,
    check_command: ['npm', 'run', 'unit tests'],
    repositories: [{ path: repo.path, merge_method: 'squash' }],
  });
  await page.getByRole('button', { name: 'Reset merge method' }).click();
  await expect.poll(() => storedSettings().repositories).toEqual([{ path: repo.path }]);
});

test('what cannot be read is never shown as calm', async ({ open, sandbox }) => {
  const { page } = await open('browser', { repositories: [{ path: join(sandbox, 'gone') }] });
  await expect(page.getByRole('heading', { name: 'Could not be read' })).toBeVisible();
  await expect(page.getByText('Nothing needs you')).toHaveCount(0);
  await page.getByRole('main').getByRole('button', { name: /^gone/ }).click();
  await expect(page.getByRole('button', { name: 'Stop watching it' })).toBeVisible();
  await expectAccessible(page);

  writeFileSync(settingsFile(), '{ "noise": ');
  await page.reload();
  await expect(page.getByRole('main')).toContainText('settings.json');
  await expectAccessible(page);
});
