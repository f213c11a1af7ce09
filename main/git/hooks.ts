import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { lstatIfPresent } from '../system/files';
import { changeGit, type GitPlace } from './run';

/** The folder whose hooks git runs in `checkout`. */
export function hooksFolderOf(config: Map<string, string>, commonDir: string, checkout = commonDir): string {
  const configured = config.get('core.hookspath');
  return configured ? resolve(checkout, configured.replace(/^~(?=\/)/, homedir())) : join(commonDir, 'hooks');
}

/** False only where git is sure to run nothing. Newer gits also take hooks from the configuration. */
export function mayHaveHook(config: Map<string, string>, folder: string, name: string): boolean {
  return (
    lstatIfPresent(join(folder, name)) !== undefined || [...config.keys()].some((key) => /^hook\..+\.event$/.test(key))
  );
}

export async function runHook(
  place: GitPlace,
  name: string,
  args: string[] = [],
): Promise<{ ok: boolean; output: string }> {
  const env = { ...place.env, GIT_EDITOR: ':' };
  const command = ['hook', 'run', '--ignore-missing', name, '--', ...args];
  const { code, stdout, stderr } = await changeGit({ ...place, env }, command, { accept: 'any' });
  return { ok: code === 0, output: stdout.toString() + stderr };
}
