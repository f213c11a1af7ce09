import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { _electron, chromium, type Page } from '@playwright/test';
import { findElectron, hasDisplay, SANDBOX_ARGUMENTS } from '../../main/hosts/launch/electron.mjs';
import { ROOT } from '../../main/hosts/launch/project.mjs';
import { CLI } from '../support/cli';

function onPath(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((file) => existsSync(file));
}

export const ELECTRON = findElectron();
const XVFB = onPath('Xvfb');
const CHROMIUM = [
  chromium.executablePath(),
  onPath('chromium', 'chromium-browser', 'google-chrome'),
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
].find((file) => file && existsSync(file));

/** Why a host cannot run on this machine, where it cannot. */
export const ABSENT = {
  desktop:
    (!ELECTRON && "Electron's binary is absent. Run `npx install-electron`, or set ELECTRON_OVERRIDE_DIST_PATH.") ||
    (!XVFB && !hasDisplay() && 'Electron needs a display. Install Xvfb.'),
  browser: !CHROMIUM && 'Chromium is absent. Install it, or run `npx playwright install chromium`.',
};

/** A display of our own where Xvfb is installed, so that no window takes the user's focus. */
export async function startDisplay() {
  if (!XVFB) return { env: {}, stop() {} };
  const options = ['-displayfd', '1', '-nolisten', 'tcp', '-noreset', '-screen', '0', '1600x1000x24'];
  const server = spawn(XVFB, options, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [number] = await once(createInterface(server.stdout), 'line');
  return { env: { DISPLAY: `:${number}`, WAYLAND_DISPLAY: '', XDG_SESSION_TYPE: 'x11' }, stop: () => server.kill() };
}

/** As from a terminal, and with no way to the user's own tray and notifications. */
export function desktopEnvironment(env: Record<string, string>) {
  const { ELECTRON_RUN_AS_NODE: _, ...inherited } = process.env;
  return { ...inherited, TERM: 'xterm', DBUS_SESSION_BUS_ADDRESS: 'disabled:', ...env } as Record<string, string>;
}

export const DESKTOP_ARGUMENTS = [ROOT, ...SANDBOX_ARGUMENTS];

export function launchDesktop(env: Record<string, string>, root = ROOT) {
  return _electron.launch({
    executablePath: ELECTRON,
    args: ['-r', join(import.meta.dirname, 'builtin-module.cjs'), root, ...SANDBOX_ARGUMENTS],
    env: desktopEnvironment(env),
    cwd: process.env.HOME,
  });
}

export function launchChromium() {
  return chromium.launch({ executablePath: CHROMIUM });
}

/** Runs `agentwt serve` as a process, and reads its link from what it prints. */
export async function launchServer(cwd: string, { cli = CLI, env = {} } = {}) {
  const child = spawn(process.execPath, [cli, 'serve', '--port', '0'], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  for await (const line of createInterface(child.stdout)) {
    const [url, origin, token] = /(http:\S+)\/#token=(\S+)/.exec(line) ?? [];
    if (url) return { url, origin, token, pid: child.pid!, stop: () => (child.kill(), exited) };
  }
  throw new Error('`agentwt serve` ended without printing its link.');
}

export function writeSettings(repositories: { path: string }[], settings = {}, home = process.env.AGENTWT_HOME!) {
  mkdirSync(home, { recursive: true });
  writeFileSync(
    join(home, 'settings.json'),
    JSON.stringify({ version: 1, repositories: repositories.map(({ path }) => ({ path })), ...settings }),
  );
}

/** Calls a procedure over the desktop's bridge, as the renderer does. */
export function callFromPage(page: Page, name: string, input: unknown = {}) {
  return page.evaluate((call) => window.agentwt.call(call.name, call.input, crypto.randomUUID()), { name, input });
}
