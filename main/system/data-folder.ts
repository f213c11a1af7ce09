import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** A path in the folder that holds the settings, the cache, the journal and the archive. */
export function dataPath(...parts: string[]): string {
  return join(resolve(process.env.AGENTWT_HOME || envPaths('agentwt', { suffix: '' }).data), ...parts);
}
