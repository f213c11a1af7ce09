import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { agentwt } from '../../support/cli';
import { sandbox } from '../../support/isolate';
import { Checkout } from '../../support/repo';
import { accessibilityFaults, expect } from '../fixtures';

export function makeDemo() {
  return new Checkout(agentwt({ path: sandbox() }, ['demo', join(sandbox(), 'demo'), '--json']).json().path);
}

export const rowOf = (page: Page, label: string) =>
  page.getByRole('row').filter({ has: page.locator('.row-name', { hasText: new RegExp(`^${label}$`) }) });

export const details = (page: Page) => page.getByRole('region', { name: 'Details' });

export const select = (page: Page, label: string, options = {}) =>
  rowOf(page, label).locator('.row-name').click(options);

/** Opens a repository from the sidebar, and waits until all of it is read. */
export async function showRepository(page: Page, name = 'shop') {
  await page
    .getByRole('navigation')
    .getByRole('button', { name: new RegExp(`^${name}`) })
    .click();
  await expect(page.getByRole('grid')).toBeVisible();
  await expect(page.locator('.page-head .loading, .pending')).toHaveCount(0);
}

export async function expectAccessible(page: Page) {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await accessibilityFaults(page), colorScheme).toEqual([]);
  }
}
