// npm run bench -- install [app] [pack] [git]
// Tries each way to install, outside the checkout, on Linux. `git` installs the last commit, and needs the registry.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { chromium, expect } from '@playwright/test';
import { parse } from 'yaml';
import { SANDBOX_ARGUMENTS } from '../../main/hosts/launch/electron.mjs';
import { ROOT } from '../../main/hosts/launch/project.mjs';
import { removeAndRestoreAsar } from '../e2e/asar';
import { ABSENT, callFromPage, desktopEnvironment, ELECTRON, launchServer, startDisplay } from '../e2e/launch';
import { sandbox } from '../support/isolate';
import { makeRepo } from '../support/repo';

/** npm needs the user's own configuration and cache. */
const npm = (cwd: string, ...args: string[]) =>
  execFileSync('npm', args, {
    cwd,
    env: { ...process.env, HOME: userInfo().homedir },
    encoding: 'utf8',
    stdio: 'pipe',
  });

function emptyFolder(name: string) {
  mkdirSync(join(sandbox(), name));
  return join(sandbox(), name);
}

/** Packages with the Electron that is here, so that nothing is downloaded. */
function packageApp() {
  const electronDist = emptyFolder('electron');
  const resources = join(dirname(ELECTRON), 'resources');
  cpSync(dirname(ELECTRON), electronDist, { recursive: true, filter: (path) => dirname(path) !== resources });
  const electronVersion = execFileSync(ELECTRON, ['-p', 'process.versions.electron'], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
    encoding: 'utf8',
  }).trim();
  const config = parse(readFileSync(join(ROOT, 'electron-builder.yml'), 'utf8'));
  // This fuse came with Electron 29.
  if (Number.parseInt(electronVersion) < 29) delete config.electronFuses.grantFileProtocolExtraPrivileges;
  const [file, output] = [join(sandbox(), 'builder.json'), emptyFolder('release')];
  writeFileSync(file, JSON.stringify({ ...config, electronDist, electronVersion, directories: { output } }));
  npm(ROOT, 'run', 'package', '--', '--linux', 'dir', '--config', file);
  const moved = join(sandbox(), 'moved app');
  renameSync(
    join(
      output,
      readdirSync(output).find((name) => name.endsWith('-unpacked')),
    ),
    moved,
  );
  return join(moved, 'agentwt-desktop');
}

/** The fuses refuse Playwright's launcher, so it attaches to the page alone. */
async function attach(child) {
  for await (const line of createInterface(child.stderr)) {
    const endpoint = /^DevTools listening on (\S+)/.exec(line)?.[1];
    if (!endpoint) continue;
    const [context] = (await chromium.connectOverCDP(endpoint, { noDefaults: true })).contexts();
    return context.pages()[0] ?? context.waitForEvent('page');
  }
  throw new Error('The packaged app ended at once.');
}

async function tryApp() {
  if (ABSENT.desktop) throw new Error(ABSENT.desktop);
  const program = packageApp();
  const repo = makeRepo(undefined, { name: 'packaged' });
  const cart = repo.worktree('cart');
  const display = await startDisplay();
  // With its fuses set, the binary ignores the variable that would make it plain Node.
  const env = desktopEnvironment({ ...display.env, ELECTRON_RUN_AS_NODE: '1' });
  const child = spawn(program, ['--remote-debugging-port=0', ...SANDBOX_ARGUMENTS], { cwd: sandbox(), env });
  const exited = once(child, 'exit');
  try {
    const page = await attach(child);
    child.stderr.resume();
    await page.waitForURL(/^agentwt:/);
    assert.ok((await callFromPage(page, 'add_repository', { path: repo.path })).ok);
    await page.getByRole('navigation').getByText('packaged').click();
    const row = page.getByRole('row').filter({ hasText: 'cart' });
    await row.waitFor();
    cart.write({ 'edit.txt': 'edit\n' });
    await expect(row.getByTitle('1 untracked')).toBeVisible({ timeout: 30_000 });
    await removeAndRestoreAsar(page, repo, cart);
  } finally {
    child.kill();
    await exited;
    display.stop();
  }
}

async function tryCommandLine(name: string, source: string) {
  const prefix = emptyFolder(name);
  npm(prefix, 'install', '--global', '--prefix', prefix, '--install-links', source);
  const cli = join(prefix, 'bin', 'agentwt');
  assert.ok(!existsSync(join(prefix, 'lib/node_modules/agentwt/node_modules')), 'It needs no other package.');
  const repo = makeRepo(undefined, { name: `${name}-shop` });
  assert.equal(
    JSON.parse(execFileSync(cli, ['-C', repo.path, 'status', '--json'], { cwd: prefix })).repo.path,
    repo.path,
  );
  const { origin, token, stop } = await launchServer(repo.path, { cli });
  try {
    for (const path of ['/', '/swagger', '/openapi.json', '/api/v1/status']) {
      assert.equal((await fetch(origin + path, { headers: { Authorization: `Bearer ${token}` } })).status, 200, path);
    }
  } finally {
    await stop();
  }
}

const WAYS = {
  app: tryApp,
  pack() {
    const folder = emptyFolder('tarball');
    npm(ROOT, 'pack', '--pack-destination', folder);
    return tryCommandLine('pack', join(folder, readdirSync(folder)[0]));
  },
  git: () => tryCommandLine('git', `git+${pathToFileURL(ROOT)}`),
};
for (const way of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS)) {
  await WAYS[way]();
  console.log(`works   ${way}`);
}
