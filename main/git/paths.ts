import type { Stats } from 'node:fs';
import { sep } from 'node:path';
import { lstatIfPresent } from '../system/files';

/** A path inside a checkout, one character for each byte, so that a name that is not UTF-8 still finds its file. */
export type BytePath = string & { readonly bytePath: unique symbol };

export function toBytePath(text: string): BytePath {
  return Buffer.from(text).toString('latin1') as BytePath;
}

export function displayPath(path: BytePath): string {
  return Buffer.from(path, 'latin1').toString();
}

export function pathOnDisk(checkout: string, path: BytePath): Buffer {
  return Buffer.concat([Buffer.from(checkout + sep), Buffer.from(path, 'latin1')]);
}

/** Input for a command that takes `-z --stdin`. */
export function pathList(paths: BytePath[]): Buffer {
  return Buffer.from(paths.map((path) => `${path}\0`).join(''), 'latin1');
}

/** `a/b/c` lies in `a` and in `a/b`. */
export function foldersAbove(path: BytePath): BytePath[] {
  const folders: BytePath[] = [];
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1))
    folders.push(path.slice(0, end) as BytePath);
  return folders;
}

/** Whether nothing is at `path`, and no link or file of the checkout is on the way to it. */
export function isFreePath(checkout: string, path: BytePath): boolean {
  const statsOf = (at: BytePath): Stats | undefined => lstatIfPresent(pathOnDisk(checkout, at));
  return foldersAbove(path).every((folder) => statsOf(folder)?.isDirectory() !== false) && !statsOf(path);
}
