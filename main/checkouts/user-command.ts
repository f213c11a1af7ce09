import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../shared/errors';
import { shellCommand } from '../../shared/text';
import type { WorkEvent } from '../../shared/transport';
import { childEnvironment } from '../git/run';
import { errorCode } from '../system/files';

interface CommandSetting {
  cwd: string;
  env?: Record<string, string>;
  /** The plan item that its output belongs to. */
  item?: string;
  /** Gives it our own input and output, in place of events. */
  attached?: boolean;
  signal?: AbortSignal;
  emit?: (event: WorkEvent) => void;
}

interface CommandOutcome {
  ok: boolean;
  cancelled: boolean;
  /** Absent if it did not start, or a signal ended it. */
  code?: number;
  /** Such as "npm ci ended with exit code 1". */
  summary: string;
  /** The end of what it wrote to both streams. */
  output: string;
}

const KEPT_CHARACTERS = 64_000;
const GRACE_MS = 3000;
const DRAIN_MS = 500;
const HAS_GROUPS = process.platform !== 'win32';

function signalGroup(child: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (HAS_GROUPS && child.pid) process.kill(-child.pid, signal);
    else child.kill(signal);
  } catch {
    // It has ended already.
  }
}

/** Runs a program with its arguments and no input. A cancel ends it with all that it started. It never throws. */
export async function runUserCommand(command: string[], setting: CommandSetting): Promise<CommandOutcome> {
  const { cwd, env, item, attached, signal, emit } = setting;
  const [program = '', ...args] = command;
  let output = '';
  const outcome = (ending: string, code?: number): CommandOutcome => {
    const cancelled = signal?.aborted === true;
    const summary = `${shellCommand(...command)} ${cancelled ? 'was cancelled' : ending}`;
    return { ok: code === 0 && !cancelled, cancelled, code, summary, output };
  };
  if (signal?.aborted) return outcome('was cancelled');

  const finished = new AbortController();
  try {
    const child = spawn(program, args, {
      cwd,
      env: { ...childEnvironment(), PWD: cwd, ...env },
      stdio: attached ? 'inherit' : ['ignore', 'pipe', 'pipe'],
      detached: HAS_GROUPS && !attached,
      windowsHide: true,
    });
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        output = (output + text).slice(-KEPT_CHARACTERS);
        emit?.({ type: 'output', item, text });
      });
    }
    const pause = (ms: number): Promise<unknown> => sleep(ms, undefined, { signal: finished.signal });
    const kill = (): void => signalGroup(child, 'SIGKILL');
    const stop = (): void => {
      signalGroup(child, 'SIGTERM');
      pause(GRACE_MS).then(kill, kill);
    };
    signal?.addEventListener('abort', stop, { signal: finished.signal });

    const closed = new Promise((resolve) => child.once('close', resolve));
    const [code, endedBy] = (await once(child, 'exit')) as [number | null, string | null];
    // A server that it left running keeps the streams open.
    await Promise.race([closed, pause(DRAIN_MS)]);
    child.stdout?.destroy();
    child.stderr?.destroy();
    return code === null ? outcome(`was ended by ${endedBy}`) : outcome(`ended with exit code ${code}`, code);
  } catch (error) {
    const cause = errorCode(error) === 'ENOENT' ? `${program} was not found` : messageOf(error);
    return outcome(`could not start: ${cause}`);
  } finally {
    finished.abort();
  }
}
