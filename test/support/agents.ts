import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { execFileSync } from 'node:child_process';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export function writeFile(path: string, content: string | Buffer) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export function backdate(path: string, hours: number) {
  const time = new Date(Date.now() - hours * 3_600_000);
  utimesSync(path, time, time);
}

/** A real process in `cwd`, which lives until the test ends or `stop` is called. It has started once it prints. */
export async function startProcess(cwd: string, [program, ...args] = ['cat']) {
  const child = spawn(program!, args, { cwd, stdio: ['pipe', 'pipe', 'ignore'] });
  const ended = once(child, 'exit');
  const stop = async () => {
    child.stdin.destroy();
    child.kill('SIGKILL');
    await ended;
  };
  onTestFinished(stop);
  child.stdin.write('\n');
  await once(child.stdout, 'data');
  return { pid: child.pid!, stop };
}

/** The token by which Claude Code tells a process from a later one with its pid. */
export function startToken(pid: number) {
  if (process.platform === 'linux')
    return readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ')[19]!;
  return startDate(pid);
}

export function startDate(pid: number) {
  const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
  return execFileSync('ps', ['-o', 'lstart=', '-p', `${pid}`], { env, encoding: 'utf8' }).trim();
}

/** Registers the process `pid` as a Claude session in `cwd`. */
export function registerClaude(pid: number, cwd: string, fields = {}, profile = join(homedir(), '.claude')) {
  const record = { pid, cwd, sessionId: `session-${pid}`, procStart: startToken(pid), status: 'idle', ...fields };
  return writeFile(join(profile, 'sessions', `${pid}.json`), JSON.stringify(record));
}

/** A live Claude session in `cwd`. */
export async function startClaude(cwd: string, fields = {}, profile?: string) {
  const child = await startProcess(cwd);
  return { ...child, file: registerClaude(child.pid, cwd, fields, profile) };
}

export const threadId = (n: number) => `01a07f3c-5b20-7d41-9c6e-${`${n}`.padStart(12, '0')}`;

export const rolloutLine = (type: string, payload: object) =>
  `${JSON.stringify({ timestamp: new Date().toISOString(), type, payload })}\n`;

/** The rollout of Codex thread number `n`, in the folder of a day long past. */
export function writeRollout(n: number, meta: object, events = ['task_started']) {
  const first = rolloutLine('session_meta', {
    id: threadId(n),
    base_instructions: { text: 'x'.repeat(30_000) },
    ...meta,
  });
  return writeFile(
    join(homedir(), `.codex/sessions/2025/01/02/rollout-2025-01-02T03-04-05-${threadId(n)}.jsonl`),
    first + events.map((type) => rolloutLine('event_msg', { type })).join(''),
  );
}
