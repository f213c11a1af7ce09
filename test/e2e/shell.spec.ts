import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Checkout, makeRepo } from '../support/repo';
import { expect, HOSTS, test } from './fixtures';
import { callFromPage, DESKTOP_ARGUMENTS, desktopEnvironment, ELECTRON } from './launch';

const sizeOf = (app) => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.getSize());

test('the page has the bridge and nothing of Node, and its calls are validated', async ({ open }) => {
  const repo = makeRepo();
  const { page, app } = await open('desktop', { repositories: [repo] });
  expect(await page.evaluate('[typeof require, typeof process, Object.keys(agentwt).sort()]')).toEqual([
    'undefined',
    'undefined',
    ['call', 'cancel', 'desktop', 'subscribe'],
  ]);
  expect(
    await app.evaluate(({ webContents }) => webContents.getAllWebContents()[0].getLastWebPreferences()),
  ).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });

  const codeOf = async (name, input) => (await callFromPage(page, name, input)).error?.code;
  expect(await codeOf('status', { repo: repo.path })).toBeUndefined();
  expect(await codeOf('status', { repo: repo.path, colour: 1 })).toBe('invalid_input');
  expect(await codeOf('status', 'text')).toBe('invalid_input');
  expect(await codeOf('toString', {})).toBe('not_found');
  expect(await codeOf('status', { repo: makeRepo(undefined, { name: 'other' }).path })).toBe('not_found');
});

test('another window with our page and our preload is refused', async ({ open }) => {
  const { app } = await open('desktop');
  const answer = await app.evaluate(
    async ({ BrowserWindow }, preload) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL('agentwt://app/missing').catch(() => {});
      return other.webContents.executeJavaScript(`agentwt.call('settings', {}, 'a').catch(String)`);
    },
    join(DESKTOP_ARGUMENTS[0], 'dist/preload/preload.cjs'),
  );
  expect(answer).toContain("Only Agentwt's own window may call");
});

for (const host of HOSTS) {
  test(`${host}: the page runs no inline script`, async ({ open }) => {
    const { page } = await open(host);
    page.removeAllListeners('console');
    await page.evaluate(() => {
      document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    });
    expect(await page.evaluate('window.ran')).toBeUndefined();
  });
}

test('the window keeps its size, closes to the tray, and comes back with a second launch', async ({
  open,
  display,
}) => {
  const { page, app } = await open('desktop', { settings: { close_to_tray: true, start_at_login: true } });
  const autostart = join(process.env.HOME, '.config/autostart/agentwt.desktop');
  if (process.platform === 'linux') {
    await expect.poll(() => existsSync(autostart)).toBe(true);
    expect(readFileSync(autostart, 'utf8')).toContain(`Exec="${ELECTRON}"`);
    await callFromPage(page, 'change_settings', { changes: { start_at_login: false } });
    await expect.poll(() => existsSync(autostart)).toBe(false);
  }

  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(900, 640));
  await expect.poll(() => sizeOf(app)).toEqual([900, 640]);
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await expect.poll(() => sizeOf(app)).toBeUndefined();

  const second = spawn(ELECTRON, DESKTOP_ARGUMENTS, { env: desktopEnvironment(display), stdio: 'ignore' });
  expect((await once(second, 'exit'))[0]).toBe(0);
  await expect.poll(() => sizeOf(app)).toEqual([900, 640]);
});

test('a native menu sends its command to the page', async ({ open }) => {
  const { page, app } = await open('desktop');
  await page.evaluate('window.seen = []; void agentwt.subscribe((event) => seen.push(event))');
  await app.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('palette').click());
  await expect.poll(() => page.evaluate('seen')).toContainEqual({ type: 'command', command: 'palette' });
});

test("a launch from the desktop finds git on the login shell's PATH", async ({ open, sandbox }) => {
  const repo = makeRepo();
  new Checkout(process.env.HOME).write({
    '.profile': `PATH='${process.env.PATH}'\n`,
    '.zshrc': `PATH='${process.env.PATH}'\n`,
  });
  const { page } = await open('desktop', { repositories: [repo], env: { TERM: '', PATH: join(sandbox, 'empty') } });
  expect(await callFromPage(page, 'status', { repo: repo.path })).toMatchObject({ ok: true });
});

test('an engine that dies starts again', async ({ open }) => {
  const { page, app } = await open('desktop');
  await callFromPage(page, 'settings');
  await page.evaluate('window.seen = []; void agentwt.subscribe((event) => seen.push(event.type))');
  const processes = await app.evaluate(({ app }) => app.getAppMetrics());
  process.kill(processes.find(({ serviceName }) => serviceName === 'node.mojom.NodeService').pid, 'SIGKILL');
  await expect.poll(() => page.evaluate('seen')).toContain('notice');
  expect(await callFromPage(page, 'settings')).toMatchObject({ ok: true });
});
