import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runUserCommand } from '../../main/checkouts/user-command';
import { readDiff } from '../../main/git/patches';
import { takeLocks } from '../../main/operations/lock';
import { writeRollout } from '../support/agents';
import { call, rowOf } from '../support/call';
import { agentwt } from '../support/cli';
import { sandbox } from '../support/isolate';
import { lines, makeRepo } from '../support/repo';

const CAP = { NODE_OPTIONS: '--max-old-space-size=256' };
const numbered = (length: number) => Array.from({ length }, (_, n) => `file-${n}`);
const capped = (at, ...args) => agentwt(at, ['--json', ...args], { env: CAP }).json();

/** One commit on `branch`, from main, for each set of files. */
function importFiles(repo, branch: string, commits: [path: string, content: string][][]) {
  const script = commits.map(
    (files, n) =>
      `commit refs/heads/${branch}\ncommitter T <t@example.invalid> ${2e9 + n} +0000\ndata 0\n` +
      (n === 0 ? `from ${repo.head()}\n` : '') +
      files.map(([path, content]) => `M 100644 inline ${path}\ndata <<END\n${content}END\n`).join(''),
  );
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.path, input: script.join('') });
}

const importCommits = (repo, branch: string, commits: string[][]) =>
  importFiles(
    repo,
    branch,
    commits.map((files) => files.map((file) => [file, `${branch}\n`])),
  );

test('a branch of 501 commits is judged, and so is its squash', () => {
  const repo = makeRepo();
  importCommits(
    repo,
    'long',
    numbered(501).map((file) => [file]),
  );
  repo.commit({ 'later.txt': '' });
  expect(rowOf(capped(repo, 'status'), 'long')).toMatchObject({
    verdicts: { state: 'pending' },
    unsafe_reasons: [{ code: 'not_landed' }],
  });
  repo.squash('long');
  expect(rowOf(capped(repo, 'status'), 'long').verdicts.state).toBe('integrated');
});

test('a diff of 3,001 files says that it leaves one out', async () => {
  const repo = makeRepo();
  importCommits(repo, 'wide', [numbered(3001)]);
  const { files, more_files } = await readDiff({ cwd: repo.path }, 'main', 'wide');
  expect([files.filter(({ patch }) => patch).length, more_files]).toEqual([3000, 1]);
});

test('one file, character or byte too many is refused, with the limit', () => {
  const repo = makeRepo();
  const refusal = (...args) => JSON.stringify(capped(repo, ...args).error);
  expect(refusal('check', ...numbered(200))).toBeUndefined();
  expect(refusal('check', ...numbered(201))).toContain('200');
  expect(refusal('create', 'cart', '--meta', `a=${'x'.repeat(2001)}`)).toContain('2000');
  expect(refusal('create', 'cart', '--meta', `${'x'.repeat(101)}=a`)).toContain('100');
  expect(refusal('set', 'create', 'x'.repeat(101), '--repo', '.')).toContain('100');
  repo.write({ '.ai/repo/policy.yaml': '#'.repeat(2 ** 20 + 1) });
  expect(refusal('uncommitted')).toContain('1 MiB');
});

test('a scan goes five folders down', async () => {
  for (const name of ['code/1/2/3/4/found', 'code/1/2/3/4/5/missed']) {
    makeRepo(null, { name });
  }
  const { repositories } = await call({ path: sandbox() }, 'scan_folder', { path: 'code' });
  expect(repositories.map(({ name }) => name)).toEqual(['found']);
});

test('a landing is found behind 47 look-alikes, and not behind 48', () => {
  const repo = makeRepo({ a: lines(), b: lines() });
  for (const [file, amount] of [
    ['a', 47],
    ['b', 48],
  ]) {
    repo.worktree(file).commit({ [file]: lines({ 5: 'edit' }) });
    // Each has the lines of the edit, but in another place.
    const versions = numbered(amount).map((name) => `${lines()}line 4\nedit\nline 6\n${name}\n`);
    versions.push(`${lines({ 5: 'edit' })}landed\n`);
    importFiles(
      repo,
      'main',
      versions.map((content) => [[file, content]]),
    );
  }
  const document = capped(repo, 'status', '--no-order');
  expect(['a', 'b'].map((name) => rowOf(document, name).verdicts.state)).toEqual(['integrated', 'pending']);
});

test.for([
  [20, 'integrated'],
  [21, 'pending'],
])('a rename with edits among %i new files leaves a later landing %s', ([amount, state]) => {
  const repo = makeRepo({ old: lines() });
  repo.worktree('cart').commit({ old: lines({ 5: 'cart' }) });
  const others = Object.fromEntries(numbered(amount - 1).map((name) => [name, name]));
  repo.commit({ old: null, renamed: lines({ 25: 'edit' }), ...others }, 'Rename');
  repo.squash('cart');
  expect(rowOf(capped(repo, 'status', '--no-order'), 'cart').verdicts.state).toBe(state);
});

test('repair gives up after 2,000 folders, and then takes the path', () => {
  const repo = makeRepo();
  const moved = join(sandbox(), 'many/zz');
  for (const name of numbered(2001)) mkdirSync(join(sandbox(), 'many', name), { recursive: true });
  renameSync(repo.worktree('cart').path, moved);
  const planned = (...args) => JSON.stringify(capped(repo, 'repair', ...args, '--dry-run').plan);
  expect(planned()).not.toContain(moved);
  expect(planned(moved)).toContain(moved);
});

test('a migration counts the threads of the newest 500 rollouts', () => {
  const repo = makeRepo();
  const { path } = repo.worktree('cart', { path: join(sandbox(), 'astray') });
  for (let n = 0; n <= 500; n++) writeRollout(n, { cwd: path, base_instructions: '' }, []);
  expect(JSON.stringify(capped(repo, 'migrate', '--dry-run', '--ignore-holders'))).toContain('500 threads');
});

test('a plan lists 20 files of a removal and 200 of a merge, and counts the rest', () => {
  const repo = makeRepo();
  importCommits(repo, 'wide', [numbered(202)]);
  repo.worktree('cart').write(Object.fromEntries(numbered(22).map((name) => [name, ''])));
  const longest = (...args) =>
    capped(repo, ...args, '--dry-run').plan.items[0].sections.map(({ lines: all }) => [all.length, all.at(-1)]);
  expect(longest('remove', 'cart', '--force')).toContainEqual([21, 'and 2 more']);
  expect(longest('merge', 'wide')).toContainEqual([201, 'and 2 more']);
});

test("all of a command's output is shown, and its last 64,000 characters are kept", async () => {
  let shown = '';
  const command = [process.execPath, '-e', 'process.stdout.write("a" + "b".repeat(64000))'];
  const { output } = await runUserCommand(command, { cwd: sandbox(), emit: ({ text }) => (shown += text) });
  expect([shown.length, output]).toEqual([64_001, 'b'.repeat(64_000)]);
});

test('the hook names 8 worktrees of 9, in lines of 600 characters', () => {
  const repo = makeRepo();
  for (const name of numbered(9)) repo.worktree(`${name}/${'x'.repeat(200)}/${'y'.repeat(100)}`).write({ a: '' });
  const input = JSON.stringify({ tool_input: { file_path: join(repo.path, 'a') } });
  const answer = agentwt(repo, ['check', '--hook'], { input, env: CAP }).json();
  const [, ...named] = answer.hookSpecificOutput.additionalContext.split('\n');
  expect([named.pop(), ...named.map(({ length }) => length)]).toEqual([
    expect.stringContaining('1 more'),
    ...Array(8).fill(600),
  ]);
});

test('a call that has waited ten minutes for one holder gives up', async () => {
  const [names, context] = [[sandbox()], { cwd: sandbox() }];
  onTestFinished(await takeLocks(names, 'merge', context));
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const waiting = takeLocks(names, 'remove', { ...context, emit: () => clock.mockReturnValue(600_001) });
  await expect(waiting).rejects.toMatchObject({ code: 'busy', message: expect.stringContaining('merge') });
});
