import { Checkout } from '../../support/repo';
import { expect, test } from '../fixtures';
import { expectAccessible, makeDemo, rowOf, select, showRepository } from './screens';

test('the narrowest window shows whole branch names, and edits are not called no work', async ({ open }) => {
  const repo = makeDemo();
  const { page } = await open('browser', { repositories: [repo] });
  await page.setViewportSize({ width: 760, height: 800 });
  await showRepository(page);
  const clipped = await page
    .locator('.row-name .clip')
    .evaluateAll((parts) => parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.outerHTML));
  expect(clipped).toEqual([]);

  await expect(rowOf(page, 'claude/reviews')).toContainText('no work');
  new Checkout(`${repo.path}-wt/claude/reviews`).write({ 'stars.ts': 'stars\n' });
  await expect(rowOf(page, 'claude/reviews')).toContainText('edits only');
  await expectAccessible(page);
});

test('a conflict leads to its matrix, and each plan says what follows or how to go on', async ({ open }) => {
  const { page } = await open('browser', { repositories: [makeDemo()] });
  const dialog = page.getByRole('dialog');
  await page.setViewportSize({ width: 1300, height: 500 });
  await page.getByRole('button', { name: /^claude\/checkout-form and/ }).click();
  await expect(page.locator('.matrix-card[aria-current=true]')).toContainText('codex/postcode-check');
  await expect(page.locator('.matrix-card[aria-current=true]')).toBeInViewport();

  await page.keyboard.press('1');
  await select(page, 'claude/discounts');
  await page.keyboard.press('m');
  await expect(dialog).toContainText(/1 other row will conflict with main\.\s*claude\/sales-tax/);
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Cancel' }).click();

  await select(page, 'claude/invoices');
  await page.keyboard.press('ControlOrMeta+Backspace');
  await expect(dialog).toContainText('tick “Force” below');
  await dialog.getByRole('button', { name: 'Cancel' }).click();

  await page.keyboard.press('3');
  await page.getByRole('button', { name: 'Migrate all…' }).click();
  await expect(dialog).toContainText(/Left alone: \S+ is on no branch/);
});
