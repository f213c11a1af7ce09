import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { availableParallelism, devNull } from 'node:os';
import pLimit from 'p-limit';
import { AgentwtError } from '../../shared/errors';
import { errorCode, unlessMissing } from '../system/files';

/** Where and how git runs. */
export interface GitPlace {
  cwd: string;
  env?: Record<string, string>;
  /** `key=value` pairs for `-c`. */
  overrides?: string[];
  signal?: AbortSignal;
}

export interface GitOptions {
  input?: string | Buffer;
  /** Exit codes that are answers. Any other throws. Default: 0. */
  accept?: number[] | 'any';
  /** Takes the output as it comes, instead of `stdout`. Returning `stop` ends git, as a success. */
  onOutput?: (chunk: Buffer) => void | 'stop';
}

export interface GitResult {
  stdout: Buffer;
  stderr: string;
  code: number;
}

export class GitError extends AgentwtError {
  constructor(
    args: string[],
    readonly stderr: string,
  ) {
    const command = args.find((arg) => !arg.startsWith('-'));
    super('git_failed', `git ${command} failed: ${stderr.trim()}`, 'Fix what git reports, then try again.');
  }
}

export const NULL_DEVICE = process.platform === 'win32' ? 'NUL' : devNull;
export const CORES = availableParallelism();

const inTurn = pLimit(Math.min(CORES * 2 + 2, 24));

// These say who the user is and how to reach a remote. Any other GIT_ variable could redirect or reshape an answer.
const USER_VARIABLES =
  /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_|VALUE_)|AUTHOR_|COMMITTER_|SSH|SSL_|ASKPASS|EXEC_PATH|CEILING_)/;

const READING_ENV = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_LITERAL_PATHSPECS: '1',
  GIT_FLUSH: '0',
  LC_ALL: 'C',
};
const READING_CONFIG = ['core.fsmonitor=false', `core.hooksPath=${NULL_DEVICE}`, 'log.showSignature=false'];

/** Our environment without the variables that would point git, or a program that calls it, at another repository. */
export function childEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_') || USER_VARIABLES.test(name)),
  );
}

export function configArguments(config: string[] = []): string[] {
  return config.flatMap((pair) => ['-c', pair]);
}

function forReading(place: GitPlace): GitPlace {
  return {
    ...place,
    env: { ...READING_ENV, ...place.env },
    overrides: [...READING_CONFIG, ...(place.overrides ?? [])],
  };
}

function start(place: GitPlace, args: string[]): ChildProcessWithoutNullStreams {
  place.signal?.throwIfAborted();
  if (unlessMissing(() => statSync(place.cwd))?.isDirectory() === false)
    throw new AgentwtError('not_found', `${place.cwd} is not a folder.`, 'Check the path.');
  const child = spawn('git', [...configArguments(place.overrides), ...args], {
    cwd: place.cwd,
    env: { ...childEnvironment(), GIT_TERMINAL_PROMPT: '0', ...place.env },
    windowsHide: true,
  });
  // Git may exit before it has read all its input; its exit code tells the story.
  child.stdin.on('error', () => {});
  return child;
}

function startFailure(error: Error, cwd: string): Error {
  if (errorCode(error) !== 'ENOENT') return error;
  return existsSync(cwd)
    ? new AgentwtError('git_missing', 'Git was not found on the PATH.', 'Install git 2.39 or newer.')
    : new AgentwtError('not_found', `The folder ${cwd} does not exist.`, 'Check the path.');
}

export function silenceLimitSeconds(): number {
  return Number(process.env.AGENTWT_GIT_TIMEOUT) || 120;
}

/** Ends git without waiting for it: a wrapper's child keeps the pipes open, and a git on a dead mount cannot end. */
function abandon(child: ChildProcessWithoutNullStreams): void {
  child.kill();
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  child.unref();
}

function finish(
  child: ChildProcessWithoutNullStreams,
  place: GitPlace,
  args: string[],
  { accept = [0], onOutput }: GitOptions,
  silenceSeconds?: number,
): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let stderr = '';
    const end = (): void => {
      clearTimeout(watchdog);
      place.signal?.removeEventListener('abort', abort);
      abandon(child);
    };
    const fail = (error: unknown): void => {
      end();
      reject(error);
    };
    const succeed = (code: number): void => {
      end();
      resolve({ stdout: Buffer.concat(chunks), stderr, code });
    };
    const abort = (): void => fail(place.signal?.reason);
    const watchdog = silenceSeconds
      ? setTimeout(() => fail(new GitError(args, `no answer for ${silenceSeconds} seconds`)), silenceSeconds * 1000)
      : undefined;

    place.signal?.addEventListener('abort', abort);
    child.on('error', (error) => fail(startFailure(error, place.cwd)));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
    child.stdout.on('data', (chunk: Buffer) => {
      watchdog?.refresh();
      try {
        if (!onOutput) chunks.push(chunk);
        else if (onOutput(chunk) === 'stop') succeed(0);
      } catch (error) {
        fail(error);
      }
    });
    child.on('close', (code, signal) => {
      if (code !== null && (accept === 'any' || accept.includes(code))) succeed(code);
      else fail(new GitError(args, stderr || `it ended with ${signal ?? `exit code ${code}`}`));
    });
  });
}

function run(place: GitPlace, args: string[], options: GitOptions, silenceSeconds?: number): Promise<GitResult> {
  const child = start(place, args);
  child.stdin.end(options.input);
  return finish(child, place, args, options, silenceSeconds);
}

/** Runs git for judging: no lock, no hook, no fetch, and an end to a git that has gone silent. */
export function readGit(place: GitPlace, args: string[], options: GitOptions = {}): Promise<GitResult> {
  return inTurn(() => run(forReading(place), args, options, silenceLimitSeconds()));
}

/** Starts git for judging and leaves its input open. `ended` settles as `readGit` would. */
export function openGit(
  place: GitPlace,
  args: string[],
  onOutput: (chunk: Buffer) => void,
): { child: ChildProcessWithoutNullStreams; ended: Promise<GitResult> } {
  const child = start(forReading(place), args);
  return { child, ended: finish(child, place, args, { onOutput }) };
}

/** Runs git as the user would, with their hooks and for as long as it takes. Only operations call it. */
export async function changeGit(place: GitPlace, args: string[], options: GitOptions = {}): Promise<GitResult> {
  return run(place, args, options);
}

/** The output of a command that prints one value, without its final newline. */
export function valueOf({ stdout }: GitResult): string {
  return stdout.toString().replace(/\n$/, '');
}

/** The output of a command that ends each record with `terminator`. */
export function recordsOf({ stdout }: GitResult, terminator = '\0', encoding: BufferEncoding = 'utf8'): string[] {
  return stdout.toString(encoding).split(terminator).slice(0, -1);
}
