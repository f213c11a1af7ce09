import { makeRepo } from '../support/repo';
import { expect, test } from './fixtures';

test('/swagger shows the API and tries a route, with no outside request', async ({ open }) => {
  const repo = makeRepo();
  const { page } = await open('browser', { repositories: [repo] });
  const { origin } = new URL(page.url());
  const token = await page.evaluate(() => sessionStorage.getItem('agentwt-token'));
  const asked = new Set<string>();
  page.on('request', (request) => request.url().startsWith('data:') || asked.add(new URL(request.url()).origin));

  await page.goto(`${origin}/swagger#token=${token}`);
  await page.locator('[data-path="/api/v1/worktrees"]').click();
  await page.getByRole('button', { name: 'Try it out' }).click();
  await page.getByPlaceholder('repo').fill(repo.path);
  await page.getByRole('button', { name: 'Execute' }).click();

  await expect(page.locator('.live-responses-table')).toContainText(repo.head());
  await expect(page.locator('body')).not.toContainText(token);
  expect([...asked]).toEqual([origin]);
});
