import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { makeWorkspace, recordOf } from '../sets/workspace';
import { agentwt } from '../support/cli';
import { Checkout, makeRepo } from '../support/repo';
import { expect, HOSTS, test } from './fixtures';
import { expectAccessible, rowOf, showRepository } from './window/screens';

for (const host of HOSTS) {
  test(`${host}: a new worktree shows its set-up, then its time left and its values`, async ({ open }) => {
    const shop = makeRepo();
    const { page } = await open(host, { repositories: [shop], settings: { setup_command: ['cat', 'README.md'] } });
    await showRepository(page);
    await page.getByRole('button', { name: 'New worktree' }).click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Branch').fill('fix/cart');
    await dialog.getByLabel('Time to live').fill('soon');
    await expect(dialog.getByRole('status')).toContainText('like 30m');
    await dialog.getByLabel('Time to live').fill('2h');
    await dialog.getByLabel('Custom values').fill('agent=<b>a, b</b>, ticket=42');
    await expectAccessible(page);
    await page.keyboard.press('Enter');

    await expect(dialog).toContainText('a new branch fix/cart from main');
    await dialog.getByRole('button', { name: 'Create' }).click();
    await expect(dialog.getByRole('log')).toContainText(/cat README.md\s+shop/);
    await dialog.getByRole('button', { name: 'Done' }).click();
    await expect(rowOf(page, 'fix/cart')).toContainText('2hagent=<b>a, b</b> · ticket=42');
    expect(recordOf(new Checkout(join(`${shop.path}-wt`, 'fix/cart')))).toMatchObject({ ttl_seconds: 7200 });
  });
}

test("a set is created as one, shows each member's verdict, and is removed and brought back as one", async ({
  open,
}) => {
  const { api, web, inSet } = makeWorkspace();
  const { page } = await open('browser', { repositories: [api] });
  await showRepository(page, 'api');
  await page.getByRole('tab', { name: 'Sets' }).click();
  await page.getByRole('button', { name: 'New set…' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('login');
  await dialog.getByRole('checkbox', { name: 'web' }).uncheck();
  await expectAccessible(page);
  const carryOut = async (...buttons: string[]) => {
    for (const name of buttons) await dialog.getByRole('button', { name, exact: true }).click();
  };
  await carryOut('Continue', 'Create', 'Done');

  const set = page.getByRole('region', { name: 'Set login' });
  await set.getByRole('button', { name: 'Add…' }).click();
  await dialog.getByRole('checkbox', { name: 'web' }).check();
  await carryOut('Continue', 'Add', 'Done');
  await expect(set.getByRole('listitem')).toHaveText([/api.*no work/, /web.*no work/]);

  inSet('login', 'api').commit({ 'login.ts': 'api' });
  inSet('login', 'web').commit({ 'login.ts': 'web' });
  web.squash('login');
  await page.getByRole('tab', { name: 'Worktrees' }).click();
  await expect(rowOf(page, 'login')).toContainText('pending');
  await page.getByRole('tab', { name: 'Sets' }).click();
  await expect(set.getByRole('listitem')).toHaveText([/api.*pending/, /web.*squashed/]);
  await expectAccessible(page);

  await set.getByRole('button', { name: 'Remove…' }).click();
  await expect(dialog).toContainText('api: It has 1 commit that did not land.');
  await dialog.getByRole('checkbox', { name: /^Force/ }).check();
  await carryOut('Remove');
  await expect(dialog).toContainText('kept in the archive');
  expect(existsSync(inSet('login').path)).toBe(false);
  await carryOut('Undo');
  await expect(set.getByRole('listitem')).toHaveCount(2);
  expect(inSet('login', 'api').read('login.ts')).toBe('api');
});

test('what has expired is offered for a prune, and stays until then', async ({ open }) => {
  const shop = makeRepo();
  for (const branch of ['idle', 'busy']) agentwt(shop, ['create', branch, '--ttl', '0s', '--yes']);
  const [idle, busy] = ['idle', 'busy'].map((branch) => new Checkout(join(`${shop.path}-wt`, branch)));
  busy!.commit({ 'work.ts': 'x' });
  const { page } = await open('browser', { repositories: [shop] });
  await page
    .getByRole('navigation')
    .getByRole('button', { name: /^Needs you/ })
    .click();
  await page.getByRole('button', { name: /^2 worktrees have expired/ }).click();
  await expect(rowOf(page, 'idle')).toContainText('expired');
  await page.getByRole('button', { name: 'Prune…' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('It has 1 commit that did not land.');
  await expectAccessible(page);
  expect(existsSync(idle!.path)).toBe(true);
  await dialog.getByRole('checkbox', { name: /^Delete branch/ }).check();
  await expect(dialog).toContainText('Removes the worktree and its branch.');
  await dialog.getByRole('button', { name: 'Prune', exact: true }).click();
  await dialog.getByRole('button', { name: 'Done' }).click();
  await expect(rowOf(page, 'idle')).toHaveCount(0);
  expect([existsSync(idle!.path), existsSync(busy!.path)]).toEqual([false, true]);
});
