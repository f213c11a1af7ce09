import { rmSync } from 'node:fs';
import { makeRepo } from '../support/repo';
import { removeAndRestoreAsar } from './asar';
import { expect, HOSTS, test } from './fixtures';
import { callFromPage } from './launch';

for (const host of HOSTS) {
  test(`${host}: a saved file shows in its row unasked, also after a reload`, async ({ open }) => {
    const repo = makeRepo();
    const cart = repo.worktree('cart');
    const { page } = await open(host, { repositories: [repo] });
    for (const untracked of [1, 2]) {
      await page.getByRole('navigation').getByText('shop').click();
      const row = page.getByRole('row').filter({ hasText: 'cart' });
      await expect(row).toBeVisible();
      cart.write({ [`${untracked}.txt`]: '' });
      await expect(row.getByTitle(`${untracked} untracked`)).toBeVisible();
      expect(page.url()).not.toContain('token');
      await page.reload();
    }
  });
}

test('the tray counts what is urgent, and its menu jumps to the row', async ({ open }) => {
  const repo = makeRepo();
  const cart = repo.worktree('cart');
  const { page, app } = await open('desktop', { repositories: [repo] });
  await app.evaluate(({ Tray }) => {
    const { setContextMenu } = Tray.prototype;
    Tray.prototype.setContextMenu = function (menu) {
      setContextMenu.call(this, (globalThis.trayMenu = menu));
    };
  });
  await expect(page.getByRole('navigation').getByText('shop')).toBeVisible();
  rmSync(cart.path, { recursive: true });

  const labels = () => app.evaluate(() => globalThis.trayMenu?.items.map(({ label }) => label));
  await expect.poll(labels).toEqual(expect.arrayContaining(['1 item needs you', 'shop (1)']));
  await app.evaluate(() => trayMenu.items.find(({ label }) => label === 'shop (1)').submenu.items[0].click());
  await expect(page.getByRole('row', { selected: true })).toContainText('cart');
});

test('a new conflict is announced once, unless notifications are off', async ({ open }) => {
  const repo = makeRepo();
  const [cart, tax, search] = ['cart', 'tax', 'search'].map((branch) => repo.worktree(branch));
  cart.commit({ 'README.md': 'cart\n', 'other.txt': 'cart\n' });
  const { page, app } = await open('desktop', { repositories: [repo] });
  await app.evaluate(({ Notification }) => {
    globalThis.announced = [];
    Notification.prototype.show = function () {
      announced.push(this.title);
    };
  });
  const announced = () => app.evaluate(() => announced);
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  await page.waitForTimeout(1000);

  tax.write({ 'README.md': 'tax\n' });
  await expect.poll(announced).toEqual(['cart and tax conflict']);
  tax.write({ 'other.txt': 'tax\n' });
  await expect(page.getByText('other.txt')).toBeVisible();
  await page.waitForTimeout(1000);
  await callFromPage(page, 'change_settings', { changes: { notifications: false } });
  search.write({ 'README.md': 'search\n' });
  await expect(page.getByText('cart, search and tax conflict')).toBeVisible();
  await page.waitForTimeout(1000);
  expect(await announced()).toHaveLength(1);
});

test('in Electron, the .asar files of a worktree are plain files', async ({ open }) => {
  const repo = makeRepo();
  const cart = repo.worktree('cart');
  const { page } = await open('desktop', { repositories: [repo] });
  await removeAndRestoreAsar(page, repo, cart);
});
