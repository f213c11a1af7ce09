import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { shellCommand } from '../../shared/text';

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

/** Runs it on a pseudo-terminal, through `script`. `answer` gives the keys to press at each question. */
export async function inTerminal(
  at: { path: string },
  args: string[],
  { columns = 100, env = {}, answer = () => '' } = {},
) {
  const command = `stty cols ${columns} rows 50; exec ${shellCommand(process.execPath, CLI, ...args)}`;
  const call =
    process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', command] : ['-qec', command, '/dev/null'];
  const child = spawn('script', call, {
    cwd: at.path,
    env: { ...process.env, SHELL: '/bin/sh', TERM: 'xterm', NO_COLOR: undefined, ...env },
  });
  let screen = '';
  let answered = 0;
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
    for (; answered < screen.split('[y/N]').length - 1; answered++) child.stdin.write(answer());
  });
  const [code] = await once(child, 'close');
  return { code, screen };
}
