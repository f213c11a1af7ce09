import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ELECTRON_PACKAGE, findElectron, hasDisplay, SANDBOX_ARGUMENTS } from './electron.mjs';
import { build, ROOT } from './project.mjs';

const LONGEST_DOWNLOAD_MS = 5 * 60_000;
const START_UP_MS = 15_000;

let interrupted = false;

/** Returns the exit code. It runs in the home folder, so that it holds no worktree. */
async function run(program, args) {
  // Editors built on Electron set this for their terminals, and it would turn ours into plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const child = spawn(program, args, { cwd: homedir(), env, stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      interrupted = true;
      // The terminal sends Ctrl+C to the child itself.
      if (signal !== 'SIGINT') child.kill(signal);
    });
  }
  const [code] = await once(child, 'exit').catch(() => [1]);
  return code ?? 1;
}

/** Returns why it failed, if it did. */
function downloadElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) return `ELECTRON_OVERRIDE_DIST_PATH names ${override}, which does not hold it`;
  console.error('Downloading Electron…');
  const options = { encoding: 'utf8', timeout: LONGEST_DOWNLOAD_MS };
  const { status, stderr } = spawnSync(process.execPath, [join(ELECTRON_PACKAGE, 'install.js')], options);
  return status === 0 ? undefined : (/^\w*Error.*/m.exec(stderr)?.[0] ?? 'its download did not finish');
}

/** Returns only when there can be no window, with the reason. */
async function runDesktop() {
  if (!hasDisplay()) return 'There is no display';
  const failure = findElectron() ? undefined : downloadElectron();
  if (failure) return `Electron's binary cannot be had (${failure})`;
  const started = Date.now();
  const code = await run(findElectron(), [ROOT, ...SANDBOX_ARGUMENTS, ...process.argv.slice(2)]);
  if (code === 0 || interrupted || Date.now() - started > START_UP_MS) process.exit(code);
  return 'Electron could not start';
}

build();
console.error(`${await runDesktop()}, so Agentwt serves the same cockpit to a browser.\n`);
process.exit(await run(process.execPath, [join(ROOT, 'dist', 'cli', 'agentwt.cjs'), 'serve']));
