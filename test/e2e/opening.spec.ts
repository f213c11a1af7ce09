import { makeRepo } from '../support/repo';
import { expect, test } from './fixtures';

test('a second launch catches up with what changed in between', async ({ open }) => {
  const repo = makeRepo();
  repo.worktree('cart');
  const first = await open('desktop', { repositories: [repo] });
  await first.page.getByRole('navigation').getByText('shop').click();
  await expect(first.page.getByRole('row').filter({ hasText: 'cart' })).toContainText('No work', { ignoreCase: true });
  await first.app.close();

  repo.worktree('tax');
  const { page } = await open('desktop');
  await page.getByRole('navigation').getByText('shop').click();
  await expect(page.getByRole('row').filter({ hasText: 'tax' })).toBeVisible();
  await expect(page.getByText('Remembered')).toBeHidden();
});
