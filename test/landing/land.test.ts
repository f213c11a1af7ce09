import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callProcedure } from '../../main/procedures';
import { changeSettings } from '../../main/settings/store';
import { dataPath } from '../../main/system/data-folder';
import type { OperationReport } from '../../shared/operations';
import type { WorkEvent } from '../../shared/transport';
import { startClaude } from '../support/agents';
import { killAtEachStep } from '../support/crash';
import { sandbox } from '../support/isolate';
import { operate, plan, succeed } from '../support/operate';
import { type Checkout, type Files, lines, makeRepo } from '../support/repo';
import { expectNoChange, fallBehind, stateOf } from './scenes';

/** A worktree with one commit for each entry. */
function fleet(work: Record<string, Files>, base: Files = { 'price.ts': lines() }) {
  const repo = makeRepo(base);
  const trees = Object.fromEntries(Object.keys(work).map((name) => [name, repo.worktree(name)]));
  for (const [name, files] of Object.entries(work)) trees[name].commit(files);
  return { repo, trees };
}

const THREE = { a: { 'a.ts': 'a\n' }, b: { 'b.ts': 'b\n' }, c: { 'c.ts': 'c\n' } };
const outcomes = ({ results }: OperationReport) => Object.fromEntries(results.map((own) => [own.label, own.outcome]));
const filesOn = (repo: Checkout) => repo.git('ls-tree', '--name-only', 'main').split('\n');
const checkWith = (script: string) => changeSettings(() => ({ check_command: ['sh', '-c', script] }));

test('lands the committed work that the train predicts, and one undo takes it all back', async () => {
  const { repo, trees } = fleet({
    both: { 'price.ts': lines({ 1: 'both', 30: 'both' }) },
    top: { 'price.ts': lines({ 1: 'top' }) },
    end: { 'price.ts': lines({ 30: 'end' }) },
  });
  trees.top.write({ 'price.ts': lines({ 1: 'top', 30: 'draft' }) });
  const before = stateOf(repo);
  const report = await succeed(repo, 'land');
  expect(outcomes(report)).toEqual({ end: 'done', top: 'done' });
  expect(report.plan.items.at(-1)).toMatchObject({ selected: false, summary: expect.stringContaining('blocked by') });
  expect(report.plan.items.at(-1)?.sections).toContainEqual({ title: '1 file changed', lines: ['price.ts'] });
  expect([repo.read('price.ts'), repo.git('status', '-s')]).toEqual([lines({ 1: 'top', 30: 'end' }), '']);
  await succeed(repo, 'undo');
  expect(stateOf(repo)).toEqual(before);
});

test('lands on a trunk that is behind, pushes nothing, and undoes the catching up too', async () => {
  const { repo } = fleet(THREE);
  const upstream = fallBehind(repo);
  const before = stateOf(repo);
  await succeed(repo, 'land');
  expect(filesOn(repo)).toEqual(['a.ts', 'b.ts', 'c.ts', 'news.ts', 'price.ts']);
  expect(repo.git('ls-remote', 'origin', 'main')).toContain(upstream);
  await succeed(repo, 'undo');
  expect(stateOf(repo)).toEqual(before);
});

test('lands wherever the trunk is checked out, or on the bare ref', async () => {
  const { repo, trees } = fleet(THREE);
  repo.git('switch', '-q', '--detach');
  await succeed(repo, 'land', { targets: ['a'] });
  trees.a.git('switch', '-q', 'main');
  await succeed(repo, 'land');
  expect([trees.a.read('c.ts'), trees.a.git('status', '-s'), repo.git('ls-files')]).toEqual(['c\n', '', 'price.ts']);
});

test('a working agent’s row starts unticked, and so does what builds on it', async () => {
  const { repo, trees } = fleet(THREE);
  repo.worktree('on-a', { from: 'a' }).commit({ 'on-a.ts': 'x\n' });
  await startClaude(trees.a.path, { status: 'busy' });
  await startClaude(trees.b.path, { status: 'idle' });
  expect(outcomes(await succeed(repo, 'land'))).toEqual({ b: 'done', c: 'done' });
  expect(outcomes(await succeed(repo, 'land', { targets: ['on-a', 'a'] }))).toEqual({ a: 'done', 'on-a': 'done' });
});

test('a row with an active task starts unticked', async () => {
  const { repo, trees } = fleet(THREE);
  trees.a.write({ '.ai/local/state/current.yaml': 'id: t-1\noutcome: active\n' });
  expect(outcomes(await succeed(repo, 'land'))).toEqual({ b: 'done', c: 'done' });
});

test(
  'npm test checks each step after one set-up, and the branch that breaks it is skipped',
  { timeout: 90_000 },
  async () => {
    const greet = join(sandbox(), 'greet');
    makeRepo(
      { 'package.json': '{"name":"greet","version":"1.0.0"}', 'index.js': 'module.exports = "hello";' },
      { name: 'greet' },
    );
    const { repo } = fleet(
      { ...THREE, b: { 'word.txt': 'goodbye' } },
      {
        'package.json': JSON.stringify({ scripts: { test: 'node test.js' }, dependencies: { greet: `file:${greet}` } }),
        'test.js': `const read = require('fs').readFileSync; read('.env');
        if (require('greet') !== read('word.txt', 'utf8')) throw new Error('wrong word');`,
        'word.txt': 'hello',
        '.gitignore': '.env\nnode_modules\n',
        '.worktreeinclude': '.env\n',
      },
    );
    repo.write({ '.env': 'KEY=1\n' }).worktree('on-b', { from: 'b' }).commit({ 'on-b.ts': 'x\n' });
    await changeSettings(() => ({
      setup_command: ['npm', 'install', '--offline', '--no-audit', '--no-fund', '--no-update-notifier'],
      check_command: ['npm', 'test', '--no-update-notifier'],
    }));
    let output = '';
    const emit = (event: WorkEvent) => void (event.type === 'output' && (output += event.text));
    const report = await callProcedure('land', { confirm: ['*'] }, { cwd: repo.path, emit });

    expect(outcomes(report)).toEqual({ a: 'done', b: 'skipped', 'on-b': 'skipped', c: 'done' });
    expect([output.match(/\$ npm install/g)?.length, output.match(/\$ npm test/g)?.length]).toEqual([1, 3]);
    expect(output).toContain('Error: wrong word');
    expect([repo.read('word.txt'), repo.git('status', '-s', '--ignored')]).toEqual(['hello', '!! .env']);
    expect(readdirSync(dataPath('cache', 'scratch'))).toEqual([]);
  },
);

test('a ticked row that was blocked lands once its blocker has failed', async () => {
  const { repo } = fleet({ a: { 'price.ts': lines({ 1: 'bad' }) }, b: { 'price.ts': lines({ 1: 'good' }) } });
  await checkWith('! grep -q bad price.ts');
  expect(outcomes(await operate(repo, 'land', { targets: ['a', 'b'] }))).toEqual({ a: 'skipped', b: 'done' });
});

test('a set-up that fails lands nothing, and a git in the scratch checkout cannot reach the repository', async () => {
  const { repo } = fleet(THREE);
  const script = 'git commit -qm stray --allow-empty; git branch -D a; git config core.hooksPath x; exit 3';
  await changeSettings(() => ({ setup_command: ['sh', '-c', script], check_command: ['true'] }));
  expect((await expectNoChange(repo, 'land')).message).toContain('exit code 3');
  expect(repo.tryGit('config', 'core.hooksPath')).toBeUndefined();
});

test('a cancel ends the running check, and keeps the steps before it', async () => {
  const { repo } = fleet(THREE);
  await checkWith('if [ -f b.ts ]; then echo waiting; sleep 60; fi');
  const cancel = new AbortController();
  const emit = (event: WorkEvent) => void (event.type === 'output' && event.text === 'waiting\n' && cancel.abort());
  const report = await callProcedure('land', { confirm: ['*'] }, { cwd: repo.path, emit, signal: cancel.signal });
  expect([outcomes(report), filesOn(repo)]).toEqual([{ a: 'done', b: 'skipped', c: 'skipped' }, ['a.ts', 'price.ts']]);
});

/** Runs `command` in the repository once, while the second step is being checked. */
function meddle(repo: Checkout, command: string) {
  const marker = join(sandbox(), 'pending');
  writeFileSync(marker, '');
  return checkWith(
    `ls >> ${marker}.log; if [ -f b.ts ] && rm ${marker} 2>/dev/null; then cd ${repo.path} && ${command}; fi`,
  );
}

test.for(['checked out', 'a bare ref'])('a commit made mid-train is kept when the trunk is %s', async (held) => {
  const { repo } = fleet(THREE);
  const commit = 'echo theirs > c.ts && git add c.ts && git commit -qm Meanwhile';
  if (held === 'a bare ref') repo.git('switch', '-q', '--detach');
  await meddle(repo, held === 'a bare ref' ? `git switch -q main && ${commit} && git switch -q --detach` : commit);
  expect(outcomes(await operate(repo, 'land'))).toEqual({ a: 'done', b: 'done', c: 'skipped' });
  expect([repo.git('show', 'main:c.ts'), repo.git('status', '-s')]).toEqual(['theirs', '']);
  // The second step was checked again, on top of their commit.
  expect(repo.read('../pending.log')).toMatch(/b\.ts\nc\.ts\nprice\.ts\n$/);

  const undone = await operate(repo, 'undo');
  expect(undone.results.map(({ outcome }) => outcome)).toEqual(['done', 'refused']);
  expect(repo.git('log', '-1', '--format=%s', 'main')).toBe('Meanwhile');
});

test('a trunk that is moved under its checkout mid-train ends the train', async () => {
  const { repo, trees } = fleet(THREE);
  await meddle(repo, 'git update-ref refs/heads/main refs/heads/c');
  const { results } = await operate(repo, 'land');
  expect(results[1]).toMatchObject({ outcome: 'failed', message: expect.stringContaining('main was moved under') });
  expect([repo.head(), repo.git('ls-files')]).toEqual([trees.c.head(), 'a.ts\nprice.ts']);
});

test('a step that moves a submodule does not stop the steps after it', async () => {
  const library = makeRepo(undefined, { name: 'library' });
  const repo = makeRepo();
  repo.git('submodule', '-q', 'add', library.path, 'library');
  repo.commit();
  const [a, b] = [repo.worktree('a'), repo.worktree('b')];
  const newer = library.commit({ 'new.ts': 'x\n' });
  a.git('update-index', '--cacheinfo', `160000,${newer},library`);
  a.git('commit', '-qm', 'Move the library');
  b.commit(THREE.b);
  expect(outcomes(await succeed(repo, 'land'))).toEqual({ a: 'done', b: 'done' });
  expect(repo.head('main:library')).toBe(newer);
});

test('a squashed train has one commit for each step', async () => {
  const { repo } = fleet(THREE);
  await changeSettings(() => ({ merge_method: 'squash' }));
  await succeed(repo, 'land');
  expect(repo.git('log', '--format=%s')).toBe('Change c.ts\nChange b.ts\nChange a.ts\nStart');
  expect((await plan(repo, 'land')).plan.items).toEqual([]);
});

test('a kill at each step leaves whole steps, and no scratch worktree', { timeout: 180_000 }, async () => {
  const kills = await killAtEachStep(async () => {
    const { repo } = fleet({ a: THREE.a, b: THREE.b });
    await checkWith('true');
    const branches = repo.git('rev-parse', 'a', 'b');
    const check = () => {
      expect(['price.ts', 'a.ts,price.ts', 'a.ts,b.ts,price.ts']).toContain(String(filesOn(repo)));
      expect([repo.git('status', '-s'), repo.git('rev-parse', 'a', 'b')]).toEqual(['', branches]);
      expect([repo.tryGit('rev-parse', 'MERGE_HEAD'), readdirSync(join(repo.path, '.git/worktrees'))]).toEqual([
        undefined,
        ['a', 'b'],
      ]);
    };
    return { at: repo, name: 'land', check };
  });
  expect(kills).toBeGreaterThan(10);
});
