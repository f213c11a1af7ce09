import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './project.mjs';

export const ELECTRON_PACKAGE = join(ROOT, 'node_modules', 'electron');

/** Chromium refuses to start its sandbox as root. */
export const SANDBOX_ARGUMENTS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

/** Electron's binary, if it is here. Importing the package to ask would start a download. */
export function findElectron() {
  const pathFile = join(ELECTRON_PACKAGE, 'path.txt');
  const binary = join(
    process.env.ELECTRON_OVERRIDE_DIST_PATH || join(ELECTRON_PACKAGE, 'dist'),
    existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron',
  );
  return existsSync(binary) ? binary : undefined;
}

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}
