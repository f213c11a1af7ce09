import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** The built command line. `npm test` builds it first. */
export const CLI = join(import.meta.dirname, '../../dist/cli/agentwt.cjs');

/** Runs `agentwt ARGS…` as a process, with no terminal. */
export function agentwt(at: { path: string }, args: string[], { input = '', env = {} } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd: at.path,
    env: { ...process.env, ...env },
    input,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return { code: status, stdout, stderr, json: () => JSON.parse(stdout) };
}
