import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// These scripts run on a fresh clone, so they are plain JavaScript and import no package before `build` has run.

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

function readJson(...path) {
  const file = join(ROOT, ...path);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}

/** Returns the exit code. */
export function runNode(script, args = [], options = {}) {
  return spawnSync(process.execPath, [script, ...args], { cwd: ROOT, stdio: 'inherit', ...options }).status ?? 1;
}

export function runPackage(name, args) {
  const { bin } = readJson('node_modules', name, 'package.json');
  return runNode(join(ROOT, 'node_modules', name, Object.values(bin)[0]), args);
}

function isInstalled() {
  const locked = readJson('package-lock.json').packages;
  return Object.keys(locked[''].devDependencies).every(
    (name) => readJson('node_modules', name, 'package.json')?.version === locked[`node_modules/${name}`].version,
  );
}

function orExit(code) {
  if (code !== 0) process.exit(code);
}

/** Installs what is missing, then builds. */
export function build() {
  if (!isInstalled()) {
    console.error('Installing dependencies…');
    // An install from a git URL passes its own settings down to us, such as --global and --omit=dev.
    const here = ['--prefix', ROOT, '--global=false', '--location=project', '--include=dev', '--dry-run=false'];
    // On Node 20, npm would fill the screen with warnings about Electron's downloader and packager.
    orExit(
      runNode(process.env.npm_execpath, ['ci', '--ignore-scripts', '--loglevel=error', ...here], {
        stdio: ['ignore', 2, 2],
      }),
    );
  }
  orExit(runPackage('vite', ['build']));
}
