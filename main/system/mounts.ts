import { lstatSync } from 'node:fs';
import { dirname } from 'node:path';
import { isInside, lstatIfPresent, readTextIfPresent, realPath } from './files';
import type { DiskPath } from './walk';

/** Linux's mount points. Only this table shows a bind mount, which keeps the device number of its source. */
function readMountTable(): string[] | undefined {
  const table = process.platform === 'linux' ? readTextIfPresent('/proc/self/mountinfo') : undefined;
  return table
    ?.split('\n')
    .flatMap((line) => line.split(' ')[4] ?? [])
    .map((point) =>
      point.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8))),
    );
}

export interface MountWatch {
  /** The mounts at or below the root. Where the system has no table, a walk's calls to `isMount` fill it. */
  found: string[];
  isMount(folder: DiskPath): boolean;
}

/** For a walk from the real path `root`. */
export function watchForMounts(root: string): MountWatch {
  const table = readMountTable();
  const found = [...new Set(table?.filter((point) => isInside(point, root)))];
  if (table) return { found, isMount: (folder) => found.length > 0 && found.includes(String(folder)) };
  const device = lstatSync(dirname(root)).dev;
  return { found, isMount: (folder) => lstatSync(folder).dev !== device && found.push(String(folder)) > 0 };
}

/** Equal for two folders when a rename can move something from one to the other. The folder need not exist yet. */
export function volumeOf(folder: string): string {
  let real = realPath(folder);
  while (!lstatIfPresent(real)) real = dirname(real);
  const around = readMountTable()?.filter((point) => isInside(real, point)) ?? [];
  return `${lstatSync(real).dev} ${around.sort().at(-1)}`;
}
