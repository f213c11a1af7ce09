import { lstatSync, mkdirSync, readdirSync, readFileSync, realpathSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Only absence gives `undefined`. Any other failure throws, so that unreadable never passes for missing. */
export function unlessMissing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function lstatIfPresent(path: string | Buffer): Stats | undefined {
  return unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** A UTF-8 file's text, without its byte order mark. */
export function readTextIfPresent(path: string): string | undefined {
  return unlessMissing(() => new TextDecoder().decode(readFileSync(path)));
}

export function listFolder(path: string): string[] {
  return unlessMissing(() => readdirSync(path)) ?? [];
}

/** Resolves links as far as the path exists. */
export function realPath(path: string): string {
  const parent = dirname(path);
  return (
    unlessMissing(() => realpathSync.native(path)) ?? (parent === path ? path : join(realPath(parent), basename(path)))
  );
}

/** A path from the settings, where `~` and a relative one start at the home folder. */
export function fromHome(path: string): string {
  return resolve(homedir(), path.replace(/^~(?=$|[/\\])/, '.'));
}

/** Whether `path` is `folder` or lies below it, on whole components. */
export function isInside(path: string, folder: string): boolean {
  const steps = relative(folder, path);
  return steps !== '..' && !steps.startsWith(`..${sep}`) && !isAbsolute(steps);
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

export async function writeJsonAtomically(path: string, value: unknown): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await writeFileAtomic(path, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
}
