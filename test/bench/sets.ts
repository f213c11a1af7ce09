// npm run bench -- sets [SOURCE] [--runs 5]
// SOURCE is a repository whose newest tree each of the 20 members gets. Default: 300 small files.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { findProgram } from '../../main/details/find-program';
import { CLI } from '../support/cli';
import { sandbox } from '../support/isolate';
import { Checkout, lines, makeRepo } from '../support/repo';
import { command, printTarget, printTimings, timeSideBySide } from './support/timing';

const [REPOSITORIES, SETS, MEMBERS] = [95, 6, 20];
const NAMES = Array.from({ length: REPOSITORIES }, (_, i) => `project-${String(i).padStart(2, '0')}`);

const agentwt = (...args: string[]) => [process.execPath, CLI, ...args];
const repoOptions = (names: string[]) => names.flatMap((name) => ['--repo', name]);

function makeWorkspace(source: string | undefined) {
  const files = Object.fromEntries(
    Array.from({ length: 300 }, (_, i) => [`src/${i % 20}/${i}.ts`, lines({ 1: `${i}` })]),
  );
  const full = source ? resolve(source) : makeRepo(files, { name: 'full' }).path;
  const small = makeRepo(undefined, { name: 'small' }).path;
  const projects = Object.fromEntries(NAMES.map((name) => [name, name]));
  const workspace = new Checkout(join(sandbox(), 'workspace')).write({ '.meta': JSON.stringify({ projects }) });
  for (const [i, name] of NAMES.entries()) workspace.git('clone', '-q', '--shared', i < MEMBERS ? full : small, name);
  return workspace;
}

/** The projects in which a command starts git, as a wrapper on the PATH sees it. */
function projectsAsked(workspace: Checkout, [program, ...args]: string[]) {
  const [bin, log] = [join(sandbox(), 'bin'), join(sandbox(), 'git.log')];
  mkdirSync(bin, { recursive: true });
  writeFileSync(log, '');
  const script = `#!/bin/sh\necho "$PWD $GIT_DIR $*" >> "$GITS_LOG"\nexec "$REAL_GIT" "$@"\n`;
  writeFileSync(join(bin, 'git'), script, { mode: 0o755 });
  const env = { ...process.env, PATH: bin + delimiter + process.env.PATH, GITS_LOG: log, REAL_GIT: findProgram('git') };
  execFileSync(program, args, { cwd: workspace.path, env });
  const calls = readFileSync(log, 'utf8');
  return { processes: calls.split('\n').length - 1, names: NAMES.filter((name) => calls.includes(name)) };
}

async function timeReading(workspace: Checkout, runs: number) {
  const inSets = NAMES.slice(MEMBERS, MEMBERS + SETS * 3);
  for (let i = 0; i < SETS; i++) {
    const options = [...repoOptions(inSets.slice(i * 3, i * 3 + 3)), '--ttl', i < 2 ? '0s' : '7d', '--yes'];
    execFileSync(process.execPath, [CLI, 'set', 'create', `task-${i}`, ...options], { cwd: workspace.path });
  }
  const readings = { 'set list': agentwt('set', 'list'), 'prune --dry-run': agentwt('prune', '--dry-run') };
  const contenders = Object.entries(readings).map(([name, argv]) => command(name, argv, { cwd: workspace.path }));
  await printTimings(
    `${REPOSITORIES} repositories, ${SETS} sets, 2 of them expired`,
    await timeSideBySide(contenders, runs),
  );
  for (const [name, argv] of Object.entries(readings)) {
    const { processes, names } = projectsAsked(workspace, argv);
    const needless = names.filter((asked) => !inSets.includes(asked));
    const where = `${processes} git processes in ${names.length} repositories, ${needless.length} without a linked worktree`;
    console.log(`${needless.length === 0 ? 'met   ' : 'MISSED'}  ${name}: ${where}`);
  }
}

async function timeCreating(workspace: Checkout, runs: number) {
  const members = NAMES.slice(0, MEMBERS);
  const prepare = () => {
    rmSync(join(workspace.path, '.worktrees/timed'), { recursive: true, force: true });
    for (const name of members) {
      workspace.git('-C', name, 'worktree', 'prune');
      workspace.tryGit('-C', name, 'branch', '-D', 'timed');
    }
  };
  const loop = 'for name; do git -C "$name" worktree add -q -b timed "$PWD/.worktrees/timed/$name" || exit; done';
  const options = { cwd: workspace.path };
  const [ours, plain] = await timeSideBySide(
    [
      {
        ...command('set create', agentwt('set', 'create', 'timed', ...repoOptions(members), '--yes'), options),
        prepare,
      },
      { ...command('a loop of git worktree add', ['sh', '-c', loop, '-', ...members], options), prepare },
    ],
    runs,
  );
  const files = workspace.git('-C', members[0], 'ls-files').split('\n').length;
  await printTimings(`${MEMBERS} repositories of ${files} files`, [ours, plain]);
  printTarget('set create against the loop', ours.wallMs / plain.wallMs, { atMost: 1 });
}

export default async function (args: string[]) {
  const options = { runs: { type: 'string', default: '5' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const workspace = makeWorkspace(positionals[0]);
  await timeReading(workspace, Number(values.runs));
  await timeCreating(workspace, Number(values.runs));
}
