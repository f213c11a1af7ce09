import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { procedures } from '../../../shared/procedures';
import { shellCommand } from '../../../shared/text';
import { writeHook } from '../../sets/workspace';
import { agentwt, CLI, inTerminal } from '../../support/cli';
import { sandbox } from '../../support/isolate';
import { makeRepo } from '../../support/repo';

const nowhere = () => ({ path: sandbox() });

test('-C and --json work in any position', () => {
  const repo = makeRepo();
  for (const args of [
    ['-C', 'shop', '--json', 'status', '--no-order'],
    ['status', '--no-order', '--json', '-C', repo.path],
    ['--json', 'status', '-C', 'shop', '--no-cache'],
  ]) {
    const run = agentwt(nowhere(), args);
    expect([run.code, run.json().repo.path, run.stderr]).toEqual([0, repo.path, '']);
  }
});

test.each([
  [['status'], 1, 'not_a_repository'],
  [['-C', 'absent', 'status'], 1, 'not_found'],
  [['status', '--nope'], 2, 'invalid_input'],
  [['status', 'extra'], 2, 'invalid_input'],
  [['status', '--all', '--branches'], 2, 'invalid_input'],
  [['statsu'], 2, 'invalid_input'],
  [[], 2, 'invalid_input'],
  [['repo'], 2, 'invalid_input'],
  [['repo', 'add'], 2, 'invalid_input'],
  [['repo', 'add', ''], 2, 'invalid_input'],
  [['log', '--limit', 'many'], 2, 'invalid_input'],
  [['serve', '--port', '70000'], 2, 'invalid_input'],
])('%j exits %i with one JSON document', (args, exitCode, code) => {
  const run = agentwt(nowhere(), ['--json', ...args]);
  expect(run.code).toBe(exitCode);
  expect(run.json()).toEqual({ error: { code, message: expect.any(String), remedy: expect.any(String) } });
});

test('without --json a failure goes to stderr, with its remedy', () => {
  const { code, stdout, stderr } = agentwt(nowhere(), ['status']);
  expect([code, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/^Error: .* is not in a git repository\.\n.*-C DIR/);
});

test('every command has help with its example, and that example is a valid call', () => {
  for (const { cli } of Object.values(procedures).filter((procedure) => procedure.cli)) {
    const words = cli.command.split(' --')[0].split(' ');
    expect(agentwt(nowhere(), [...words, '--help']).stdout).toContain(`  ${cli.example}\n`);
    const script = `agentwt() { ${shellCommand(process.execPath, CLI)} "$@"; }; ${cli.example}`;
    const run = spawnSync('sh', ['-c', script], { cwd: sandbox(), encoding: 'utf8' });
    expect(run.status, `${cli.example}: ${run.stderr}`).not.toBe(2);
  }
  for (const host of ['serve', 'mcp']) expect(agentwt(nowhere(), ['help', host]).stdout).toContain('Example:');
  expect(agentwt(nowhere(), ['--help', '--json']).json().help).toContain('status');
});

test('a reader that leaves early is no failure', () => {
  const repo = makeRepo();
  const script = `set -o pipefail; ${shellCommand(process.execPath, CLI, 'status')} | true`;
  expect(spawnSync('bash', ['-c', script], { cwd: repo.path, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
});

test('status --all lists what needs you, and fails when a repository cannot be read', () => {
  const [shop, api] = [makeRepo(), makeRepo(undefined, { name: 'api' })];
  expect(agentwt(nowhere(), ['status', '--all']).stdout).toContain('agentwt repo add');
  for (const repo of [shop, api]) agentwt(repo, ['repo', 'add', '.']);
  expect(agentwt(nowhere(), ['status', '--all', '--no-order'])).toMatchObject({
    code: 0,
    stdout: 'Nothing needs you in 2 repositories\n',
  });
  rmSync(join(api.path, '.git'), { recursive: true });
  const run = agentwt(nowhere(), ['status', '--all']);
  expect([run.code, run.stdout]).toEqual([1, expect.stringMatching(/Could not be read\n {2}api: /)]);
});

describe('an operation', () => {
  function locked() {
    const repo = makeRepo();
    repo.git('worktree', 'lock', repo.worktree('cart').path);
    return { repo, isLocked: () => repo.git('worktree', 'list', '--porcelain').includes('\nlocked') };
  }

  test('stops after the plan with --dry-run, and with no terminal to ask on', () => {
    const { repo, isLocked } = locked();
    expect(agentwt(repo, ['unlock', 'cart', '--dry-run', '--yes'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('cart'),
    });
    const unasked = agentwt(repo, ['unlock', 'cart'], { input: 'y\n' });
    expect([unasked.code, unasked.stdout.includes('cart'), unasked.stderr.includes('--yes')]).toEqual([1, true, true]);
    const json = agentwt(repo, ['unlock', 'cart', '--json']);
    expect([json.code, json.json().state, json.json().error.code]).toEqual([1, 'planned', 'not_confirmed']);
    expect(isLocked()).toBe(true);
  });

  test('goes ahead with --yes, and prints one document', () => {
    const { repo, isLocked } = locked();
    const run = agentwt(repo, ['unlock', 'cart', '--yes', '--json']);
    expect([run.code, run.json().state, run.json().results[0].outcome]).toEqual([0, 'applied', 'done']);
    expect(isLocked()).toBe(false);
  });

  test('with --yes plans once, and prints the plan before it acts', () => {
    const repo = makeRepo();
    const [trace, out] = [join(sandbox(), 'trace'), join(sandbox(), 'out')];
    repo.git('config', '--global', 'trace2.normalTarget', trace);
    const listings = () => readFileSync(trace, 'utf8').match(/ start .* worktree list /g).length;
    agentwt(repo, ['create', 'cart', '--dry-run']);
    const ofOnePlan = listings();

    writeHook(repo, 'post-checkout', shellCommand('cp', out, `${out}-then`));
    const command = shellCommand(process.execPath, CLI, 'create', 'cart', '--yes');
    expect(spawnSync('sh', ['-c', `${command} > ${shellCommand(out)}`], { cwd: repo.path }).status).toBe(0);
    expect(listings()).toBe(2 * ofOnePlan);
    expect(readFileSync(`${out}-then`, 'utf8')).toMatch(/^Create a worktree for cart\n.*Checks out.*\n$/);
    expect(readFileSync(out, 'utf8')).toContain('Created at');
  });

  test('with --yes and everything refused, stops after the plan', () => {
    const run = agentwt(locked().repo, ['remove', 'cart', '--yes', '--json']);
    expect([run.code, run.json()]).toMatchObject([1, { state: 'planned', results: [], error: { code: 'locked' } }]);
  });

  test.each([[[]], [['--yes']]])('with an empty plan needs no answer: %j', (options) => {
    const repo = makeRepo();
    const run = agentwt(repo, ['migrate', '--json', ...options]);
    expect([run.code, run.json().state, run.json().error]).toEqual([0, 'planned', undefined]);
    expect(agentwt(repo, ['migrate', ...options])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Nothing to do.\n$/),
    });
  });

  test('asks on a terminal, where only a yes is a yes', async () => {
    const { repo, isLocked } = locked();
    for (const answer of ['\r', 'no\r', '\x04', '\x03']) {
      expect((await inTerminal(repo, ['unlock', 'cart'], { answer: () => answer })).code).toBe(1);
    }
    expect(isLocked()).toBe(true);
    expect((await inTerminal(repo, ['unlock', 'cart'], { answer: () => 'y\r' })).code).toBe(0);
    expect(isLocked()).toBe(false);
  });

  test('asks again when things changed while it waited', async () => {
    const { repo, isLocked } = locked();
    const answers = ['y\r', 'n\r'];
    const answer = () => {
      repo.git('worktree', 'unlock', 'cart');
      repo.git('worktree', 'lock', '--reason', `reason ${answers.length}`, 'cart');
      return answers.shift();
    };
    const { code, screen } = await inTerminal(repo, ['unlock', 'cart'], { answer });
    expect([code, screen.includes('Things changed'), answers, isLocked()]).toEqual([1, true, [], true]);
  });
});

test('a table fits the terminal, in colour unless NO_COLOR is set, and a pipe gets it whole', async () => {
  const repo = makeRepo();
  const branch = `claude/${'long-name-'.repeat(9)}end`;
  repo.worktree(branch).write({ 'new.txt': 'x' });
  expect((await inTerminal(repo, ['status'])).screen).toContain('\x1b[1mshop');
  const { screen } = await inTerminal(repo, ['status'], { columns: 50, env: { NO_COLOR: '1' } });
  expect(screen).not.toContain('[1m');
  expect(screen.split('\r\n').find((line) => line.startsWith('claude/'))).toMatch(/^(?=.*….*\?1).{1,50}$/u);
  const piped = agentwt(repo, ['status']).stdout;
  expect([piped.includes(branch), piped.includes('\x1b')]).toEqual([true, false]);
});

test("no control character of a user's reaches the terminal, in text or in JSON", () => {
  const hostile = 'a\x1b]0;title\x07\x9b31m\u202e\r\nb';
  const repo = makeRepo(undefined, { name: hostile });
  repo.git('worktree', 'lock', '--reason', hostile, repo.worktree('x\x9b2J').path);
  for (const args of [
    ['status'],
    ['status', '--json'],
    ['unlock', 'x\x9b2J', '--yes'],
    ['unlock', hostile],
    [hostile],
  ]) {
    const { stdout, stderr } = agentwt(repo, args);
    expect((stdout + stderr).replaceAll('\n', '')).toMatch(/^[^\p{Cc}\u202e]+$/u);
  }
  expect(agentwt(repo, ['status', '--json']).json().repo.name).toBe(hostile);
});
