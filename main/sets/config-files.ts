import { statSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../system/files';

export const CONFIG_NAMES = ['.meta', '.meta.json', '.meta.yaml', '.meta.yml'];
export const DEFAULT_ROOT = '.worktrees';

/** The files that make `folder` a workspace. A folder named `.meta` is none. */
export function configFilesIn(folder: string): string[] {
  return CONFIG_NAMES.map((name) => join(folder, name)).filter((file) =>
    unlessMissing(() => statSync(file, { throwIfNoEntry: false })?.isFile()),
  );
}
