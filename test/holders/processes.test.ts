import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { readLsofProcesses } from '../../main/holders/processes/lsof';
import { NO_SCAN } from '../../main/holders/processes/table';
import { backdate, startClaude, startDate, startProcess, writeFile } from '../support/agents';
import { CLI } from '../support/cli';
import { sandbox } from '../support/isolate';
import { makeRepo } from '../support/repo';
import { look } from './support';

const ECHO = 'process.stdin.pipe(process.stdout)';
const GIT_ECHO = ['git', 'cat-file', '--batch-check'];

test('any process in a worktree holds it, by name, without blocking', async () => {
  const repo = makeRepo();
  const cart = repo.worktree('cart').write({ 'src/a': '' });
  const cat = await startProcess(join(cart.path, 'src'));
  await startProcess(repo.path, ['node', writeFile(join(sandbox(), 'gemini.js'), ECHO)]);
  const { at } = await look(repo);
  expect(at(cart)).toEqual([{ agent: 'cat', kind: 'process', status: 'running', blocks: false, pid: cat.pid }]);
  expect(at(repo)).toMatchObject([{ agent: 'gemini' }]);
});

test("our git, another Agentwt and its git hold nothing, but someone else's git does", async () => {
  const repo = makeRepo();
  const runsGit = `const [git, ...args] = ${JSON.stringify(GIT_ECHO)}; require('child_process').spawn(git, args, { stdio: 'inherit' })`;
  await startProcess(repo.path, GIT_ECHO);
  await startProcess(repo.path, ['node', writeFile(join(sandbox(), 'my apps/agentwt.cjs'), runsGit), 'serve']);
  expect((await look(repo)).at(repo)).toEqual([]);

  await startProcess(repo.path, ['node', writeFile(join(sandbox(), 'agentwt/other.cjs'), runsGit)]);
  expect(
    (await look(repo))
      .at(repo)!
      .map(({ agent }) => agent)
      .sort(),
  ).toEqual(['git', 'node']);
});

test('the shell that called Agentwt holds nothing, nor does its pipeline', () => {
  const cart = makeRepo().worktree('cart').write({ a: 'a' });
  const output = execFileSync('sh', ['-c', 'node "$0" uncommitted --json | cat | cat; :', CLI], { cwd: cart.path });
  expect(JSON.parse(output.toString()).worktrees).toMatchObject([{ held_by: [], process_inside: false }]);
});

test('lsof and ps give the holders that macOS needs', async () => {
  const repo = makeRepo();
  const cart = repo.worktree('cart', { path: join(sandbox(), 'ca rt é\t') });
  const [cat, live] = [await startProcess(cart.path), await startProcess(homedir())];
  const register = (procStart) => {
    writeFile(join(homedir(), `.claude/sessions/${live.pid}.json`), JSON.stringify({ cwd: repo.path, procStart }));
  };
  const processes = await readLsofProcesses();

  register(startDate(live.pid));
  const { at } = await look(repo, { processes });
  expect([at(cart), at(repo)]).toMatchObject([[{ agent: 'cat', pid: cat.pid }], [{ agent: 'claude', blocks: true }]]);
  register('Tue Sep  8 09:14:03 2020');
  expect((await look(repo, { processes })).at(repo)).toEqual([]);

  const [held, free] = ['held', 'free'].map((name) => writeFile(join(sandbox(), name), ''));
  const { pid } = await startProcess(homedir(), ['sh', '-c', 'exec cat 3<"$0"', held]);
  expect(await processes.lockers([held, free])).toEqual(new Map([[held, pid]]));
});

test('where there is no scan, that is said once and the registries decide', async () => {
  const repo = makeRepo();
  const cart = repo.worktree('cart');
  await startClaude(cart.path);
  const { at, findings, occupied } = await look(repo, { processes: NO_SCAN });
  expect([at(repo), at(cart), occupied]).toMatchObject([[], [{ agent: 'claude' }], undefined]);
  expect(findings).toEqual([expect.stringContaining('no scan')]);
});

test('a user who is not root skips the processes of others, but not an unreadable registry', async () => {
  const repo = makeRepo();
  const [cart, tax] = ['cart', 'tax'].map((name) => repo.worktree(name).write({ a: 'a' }));
  for (const { path } of [cart, tax]) backdate(join(path, 'a'), 24);
  const { file } = await startClaude(tax.path);
  cpSync(dirname(CLI), join(sandbox(), 'cli'), { recursive: true });
  const user = process.getuid!() === 0 ? { uid: 65534, gid: 65534 } : undefined;
  if (user) {
    await startProcess(cart.path);
    execFileSync('chown', ['-R', '65534:65534', sandbox()]);
  }
  const run = (...args) => {
    const options = { cwd: repo.path, encoding: 'utf8', ...user } as const;
    return JSON.parse(spawnSync('node', [join(sandbox(), 'cli/agentwt.cjs'), ...args, '--json'], options).stdout);
  };

  expect(run('uncommitted')).toMatchObject({
    findings: [],
    worktrees: [
      { label: 'cart', standing: 'abandoned', process_inside: false },
      { label: 'tax', standing: 'held' },
    ],
  });
  chmodSync(dirname(file), 0);
  const { findings } = run('uncommitted');
  chmodSync(dirname(file), 0o700);
  expect(findings).toEqual([expect.stringContaining('Cannot look for the Claude sessions')]);
});
