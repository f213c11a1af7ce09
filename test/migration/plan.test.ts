import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backdate, startClaude, startProcess, threadId, writeFile, writeRollout } from '../support/agents';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { operate, plan, refusalCodes, selectedIn, succeed } from '../support/operate';
import { installProgram } from '../support/programs';
import { describeFolder } from '../support/repo';
import { expectTidy, homeOf, migrate, shop, stateOf, stray } from './scene';

const sectionsOf = async (repo, input = {}) => (await plan(repo, 'migrate', input)).plan.items[0].sections;

test('the plan changes nothing, and names steps, blockers and exceptions', async () => {
  const repo = shop();
  const cart = stray(repo, 'fix/cart');
  repo.git('worktree', 'lock', '--reason', 'on a stick', stray(repo, 'tax').path);
  repo.worktree('home');
  repo.git('worktree', 'add', '--detach', join(sandbox(), 'detached'));
  rmSync(stray(repo, 'gone').path, { recursive: true });
  stray(repo, 'scratch', 'shop/.claude/worktrees/scratch');
  repo.git('switch', '-qc', 'side');
  const before = [repo, cart].map(({ path }) => describeFolder(path));

  const document = await call(repo, 'migration_plan');
  expect(document).toMatchObject({ container: `${repo.path}-wt`, movable: 1, blocked: 1, moved: 0, applied: false });
  expect(document.steps).toMatchObject([
    { branch: 'fix/cart', from: cart.path, to: homeOf(repo, 'fix/cart').path, action: 'move', outcome: 'planned' },
    { branch: 'tax', action: 'none', outcome: 'blocked', blockers: [{ code: 'worktree.locked' }] },
  ]);
  expect(document.steps[0].dirty).toEqual({ staged: 1, unstaged: 1, untracked: 1, conflicted: 0, clean: false });
  expect(document.steps[1].message).toContain('on a stick');
  expect(document.exceptions.map(({ code }) => code.slice(9)).sort()).toEqual([
    'detached',
    'ephemeral',
    'primary_on_non_trunk',
    'stale_registration',
  ]);
  expect(await plan(repo, 'migrate')).toMatchObject(document);
  expect([repo, cart].map(({ path }) => describeFolder(path))).toEqual(before);

  const report = await migrate(repo);
  expect(report).toMatchObject({ ok: false, moved: 1, blocked: 1, failed: 0, applied: true });
  expect(report.results.map(({ outcome }) => outcome)).toEqual(['done', 'refused']);
});

test('a move keeps everything, says where the caller now is, and is undone', async () => {
  const repo = shop();
  const tree = stray(repo, 'fix/cart');
  const before = stateOf(tree);
  const report = await migrate({ path: join(tree.path, 'src') });
  const home = homeOf(repo, 'fix/cart');
  expect(report).toMatchObject({ ok: true, undoable: true, moved_current: home.path });
  const [step] = report.steps;
  expect(step).toMatchObject({ outcome: 'moved', differences: [], before: { branch: 'fix/cart', untracked_files: 1 } });
  expect(step).toMatchObject({
    after: step.before,
    envrc: { outcome: 'no_envrc' },
    hooks: { outcome: 'not_configured' },
  });
  expect(stateOf(home)).toEqual(before);
  expect(existsSync(tree.path)).toBe(false);

  tree.write({ taken: '' });
  expect(refusalCodes(await plan(repo, 'undo'))).toEqual(['path_taken']);
  tree.write({ taken: null });
  await succeed(repo, 'undo');
  expect(stateOf(tree)).toEqual(before);
  expect(existsSync(homeOf(repo, 'fix').path)).toBe(false);
  await expectTidy(repo);
});

test('what is named but cannot be migrated gets its true reason', async () => {
  const repo = shop();
  repo.worktree('home');
  repo.git('branch', 'idle');
  repo.git('worktree', 'add', '--detach', join(sandbox(), 'detached'));
  const report = await plan(repo, 'migrate', { targets: ['home', 'idle', 'main', '../detached', 'home'] });
  expect(refusalCodes(report)).toEqual(['at_home', 'no_worktree', 'primary', 'detached']);
  await expect(plan(repo, 'migrate', { targets: ['nothing'] })).rejects.toMatchObject({ code: 'not_found' });
});

test('an ephemeral worktree moves only on request', async () => {
  const repo = shop();
  stray(repo, 'cart', 'shop/.claude/worktrees/cart');
  expect((await migrate(repo)).steps).toEqual([]);
  expect(refusalCodes(await migrate(repo, { targets: ['cart'] }))).toEqual(['ephemeral']);
  expect(await migrate(repo, { ephemeral: true })).toMatchObject({ ok: true, moved: 1, exceptions: [] });
});

test('a live agent, a process and a running git each keep a worktree where it is', async () => {
  const repo = shop();
  const [agent, busy, locked] = ['agent', 'busy', 'locked'].map((name) => stray(repo, name));
  await startClaude(agent.path);
  await startProcess(busy.path);
  repo.write({ '.git/worktrees/locked/index.lock': '' });
  expect(refusalCodes(await migrate(repo))).toEqual(['live_agent', 'held', 'git_busy']);
  const { steps } = await migrate(repo, { ignore_holders: true });
  expect(steps.map(({ outcome }) => outcome)).toEqual(['blocked', 'moved', 'blocked']);
  expect([agent, locked].map(({ path }) => existsSync(path))).toEqual([true, true]);
});

test('an agent that arrives after the plan, and a lock taken during the migration, stop the move', async () => {
  const repo = shop();
  const [first, second] = ['a', 'b'].map((name) => stray(repo, name));
  const confirm = selectedIn(await plan(repo, 'migrate'));
  const claude = await startClaude(second.path);
  expect(await plan(repo, 'migrate', { confirm })).toMatchObject({ state: 'changed', moved: 0 });
  await claude.stop();

  first.write({ '.envrc': '' });
  installProgram('direnv', `echo late > ${repo.path}/.git/worktrees/b/locked`);
  expect((await migrate(repo)).results).toMatchObject([
    { outcome: 'done' },
    { outcome: 'failed', message: expect.stringContaining('late') },
  ]);
  expect(existsSync(second.path)).toBe(true);
});

test.for([
  ['an empty folder', (home) => mkdirSync(home, { recursive: true })],
  ['a file', (home) => writeFile(home, '')],
  ['a link to a folder', (home) => (mkdirSync(join(home, '..'), { recursive: true }), symlinkSync(homedir(), home))],
  ['a file above it', (home) => writeFile(join(home, '..'), '')],
  [
    'a link above it',
    (home) => (mkdirSync(join(home, '../../real'), { recursive: true }), symlinkSync('real', join(home, '..'))),
  ],
  ['a worktree above it', (home, repo) => repo.git('worktree', 'add', '--detach', join(home, '..'))],
  [
    'a registration',
    (home, repo) => (repo.git('worktree', 'add', '--detach', home), rmSync(home, { recursive: true })),
  ],
])('%s at the destination blocks the move', async ([, occupy]) => {
  const repo = shop();
  const tree = stray(repo, 'fix/cart');
  occupy(homeOf(repo, 'fix/cart').path, repo);
  const { steps } = await migrate(repo);
  expect(steps).toMatchObject([{ outcome: 'blocked', blockers: [{ code: 'worktree.destination_conflict' }] }]);
  expect(existsSync(tree.path)).toBe(true);
});

test('a worktree whose path has become a link is repaired first', async () => {
  const repo = shop();
  const tree = stray(repo, 'cart');
  const before = stateOf(tree);
  renameSync(tree.path, `${tree.path}-real`);
  symlinkSync(`${tree.path}-real`, tree.path);
  expect(refusalCodes(await migrate(repo))).toEqual(['symlinked']);
  await succeed(repo, 'repair', { path: `${tree.path}-real` });
  await succeed(repo, 'migrate');
  expect(stateOf(homeOf(repo, 'cart'))).toEqual(before);
});

test('links that will lead elsewhere are named, move unchanged, and do not block', async () => {
  const repo = shop();
  const tree = stray(repo, 'fix/cart', 'cart');
  symlinkSync('../shop/README.md', join(tree.path, 'outside'));
  symlinkSync('../README.md', join(tree.path, 'src/inside'));
  symlinkSync(join(tree.path, 'src'), join(tree.path, 'absolute'));
  const before = stateOf(tree);
  expect((await sectionsOf(repo)).filter(({ at_stake }) => at_stake).map(({ lines }) => lines)).toEqual([
    [`outside → ../shop/README.md, which will lead to ${repo.path}-wt/fix/shop/README.md`],
    [`absolute → ${tree.path}/src`],
  ]);
  await succeed(repo, 'migrate');
  expect(stateOf(homeOf(repo, 'fix/cart'))).toEqual(before);
});

test('the plan says how past conversations are resumed, and the move leaves their files alone', async () => {
  const repo = shop();
  const tree = stray(repo, 'cart');
  expect((await sectionsOf(repo)).some(({ at_stake }) => at_stake)).toBe(false);
  const project = join(homedir(), '.claude/projects', tree.path.replace(/[^a-zA-Z0-9]/g, '-'));
  backdate(writeFile(join(project, 'older.jsonl'), '{}'), 5);
  writeFile(join(project, 'newer.jsonl'), '{}');
  backdate(join(repo.path, '.git/worktrees/cart/commondir'), 9);
  backdate(writeRollout(1, { cwd: tree.path }, ['task_complete']), 3);
  backdate(writeRollout(2, { cwd: repo.path }, ['task_complete']), 3);
  const before = describeFolder(homedir());

  const text = (await sectionsOf(repo)).at(-1).lines.join('\n');
  const home = homeOf(repo, 'cart').path;
  for (const words of [
    '2 conversations',
    `cd ${home} && claude --resume newer`,
    '1 thread ',
    `codex resume ${threadId(1)}`,
  ]) {
    expect(text).toContain(words);
  }
  await succeed(repo, 'migrate');
  expect(describeFolder(homedir())).toEqual(before);
});

test.for([
  ['README.md', 'the unstaged changes'],
  ['src/cart.ts', 'the unstaged changes'],
  ['new/notes.md', 'the untracked files'],
  ['.env', 'the ignored files'],
])('a write to %s during the move fails the verification, and it moves back', async ([file, difference]) => {
  const repo = shop();
  const tree = stray(repo, 'cart');
  tree.git('update-index', '--assume-unchanged', 'src/cart.ts');
  const home = homeOf(repo, 'cart');
  const git = execFileSync('which', ['git'], { encoding: 'utf8' }).trim();
  installProgram('git', `[ "$PWD" = ${home.path} ] && echo meanwhile > ${file}\nexec ${git} "$@"`);
  const report = await migrate(repo);
  expect(report).toMatchObject({ ok: false, failed: 1, moved: 0, applied: false });
  expect(report.steps).toMatchObject([
    { outcome: 'failed', differences: [difference], diagnostic: { code: 'worktree.migration_verification_failed' } },
  ]);
  expect(tree.read(file)).toBe('meanwhile\n');
  expect(existsSync(home.path)).toBe(false);
  await expectTidy(repo);
  await expect(operate(repo, 'undo')).rejects.toMatchObject({ code: 'nothing_to_undo' });
});
