import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import type { OpenerKind, Openers, Program } from '../../shared/details';
import { AgentwtError } from '../../shared/errors';
import type { Settings } from '../../shared/settings';
import { childEnvironment } from '../git/run';
import { readInventory } from '../inventory/inventory';
import { resolveTarget } from '../inventory/targets';
import type { CallContext } from '../procedures/handler';
import { readSettings, settingsPath } from '../settings/store';
import { findProgram } from './find-program';
import { KNOWN_PROGRAMS, type KnownProgram, PATH_MARK } from './programs';

// Long enough to see a program fail at its start, as it does without a display.
const START_MILLISECONDS = 400;

function locate(known: KnownProgram): string[] | undefined {
  if ('command' in known) {
    const [name = '', ...args] = known.command;
    const file = findProgram(name);
    return file ? [file, ...args] : undefined;
  }
  const bundle = ['/Applications', join(homedir(), 'Applications'), '/System/Applications/Utilities']
    .map((folder) => join(folder, `${known.application}.app`))
    .find(existsSync);
  if (!bundle) return undefined;
  return known.args?.length ? ['open', '-n', '-a', bundle, '--args', ...known.args] : ['open', '-a', bundle, PATH_MARK];
}

export function choicesFor(kind: OpenerKind, settings: Settings, platform = process.platform): Openers[OpenerKind] {
  const table = KNOWN_PROGRAMS[platform === 'darwin' || platform === 'win32' ? platform : 'linux'];
  const found = table[kind].flatMap((known): Program[] => {
    const command = locate(known);
    return command ? [{ name: known.name, command }] : [];
  });
  const chosen = settings[kind];
  if (chosen.length === 0) return { current: found[0], found };
  const same = found.find(({ command }) => command.join('\0') === chosen.join('\0'));
  return { current: same ?? { name: basename(chosen[0]!), command: chosen }, found };
}

export async function findOpeners(): Promise<Openers> {
  const settings = await readSettings();
  return {
    editor: choicesFor('editor', settings),
    terminal: choicesFor('terminal', settings),
    file_manager: choicesFor('file_manager', settings),
  };
}

function argumentsFor(args: string[], kind: OpenerKind, path: string): string[] {
  // A terminal would run a bare argument as a command.
  if (kind !== 'terminal' && !args.some((arg) => arg.includes(PATH_MARK))) return [...args, path];
  return args.map((arg) => arg.split(PATH_MARK).join(path));
}

function launch(file: string, args: string[], cwd: string): Promise<void> {
  const env = { ...childEnvironment(), PWD: cwd, ELECTRON_RUN_AS_NODE: undefined };
  const child = spawn(file, args, { cwd, env, detached: true, stdio: 'ignore' });
  child.unref();
  return new Promise((resolve, reject) => {
    const started = setTimeout(resolve, START_MILLISECONDS);
    child.on('error', reject).on('exit', (code, signal) => {
      clearTimeout(started);
      // Explorer reports 1 even when it has opened the folder.
      if (code === 0 || basename(file) === 'explorer.exe') resolve();
      else reject(new Error(`it ended with ${signal ?? `exit code ${code}`}`));
    });
  });
}

/** The caller names a row, and the settings name the program: no caller chooses a path to run. */
export async function openRow(
  folder: string,
  name: string,
  kind: OpenerKind,
  { cwd, signal }: CallContext,
): Promise<{ path: string; program: string }> {
  const { label, worktree } = resolveTarget(await readInventory(folder, signal), name, cwd);
  if (!worktree?.exists) {
    const remedy = worktree ? 'Run `agentwt repair`.' : 'Give it one with `agentwt create`.';
    throw new AgentwtError('no_worktree', `${label} has no folder to open.`, remedy);
  }
  const remedy = `Choose one in the settings: \`${kind}\` in ${settingsPath()}`;
  const { current } = choicesFor(kind, await readSettings());
  if (!current) throw new AgentwtError('no_program', `No ${kind.replace('_', ' ')} was found.`, remedy);
  const [program = '', ...args] = current.command;
  const file = findProgram(program.replace(/^~(?=[/\\])/, homedir));
  if (!file) throw new AgentwtError('no_program', `The program ${program} was not found.`, remedy);
  await launch(file, argumentsFor(args, kind, worktree.path), worktree.path).catch((error: Error) => {
    throw new AgentwtError('program_failed', `${current.name} did not start: ${error.message}.`, remedy);
  });
  return { path: worktree.path, program: current.name };
}
