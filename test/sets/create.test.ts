import { execFileSync } from 'node:child_process';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { callProcedure } from '../../main/procedures';
import { changeSettings } from '../../main/settings/store';
import { attentionOf } from '../../shared/attention';
import { call, rowOf } from '../support/call';
import { killAtEachStep, operateInChild } from '../support/crash';
import { sandbox } from '../support/isolate';
import { operate, plan, refusalCodes, succeed } from '../support/operate';
import { Checkout, describeFolder, makeRepo } from '../support/repo';
import { blockRecords, LAYOUTS, makeProject, recordOf, worktreeCount, writeHook } from './workspace';

const at = (repo: Checkout, branch: string) => new Checkout(join(`${repo.path}-wt`, branch));

function makeClone() {
  const origin = makeRepo(undefined, { name: 'origin' });
  origin.git('clone', '-q', '--template=', origin.path, join(sandbox(), 'shop'));
  return { origin, repo: new Checkout(join(sandbox(), 'shop')) };
}

test.each(LAYOUTS)('lands at the canonical path with its record, which its row shows: %s', async (layout) => {
  const repo = makeProject('shop', layout);
  const { results } = await succeed(repo, 'create', { branch: 'fix/cart', ttl: '2h', meta: { agent: 'review' } });
  const tree = at(repo, 'fix/cart');
  expect(results[0]!.path).toBe(tree.path);
  expect(recordOf(tree)).toEqual({
    version: 1,
    project: repo.path,
    created_at: expect.any(String),
    ephemeral: false,
    ttl_seconds: 7200,
    custom: { agent: 'review' },
    from: 'main',
  });
  const document = await call(repo, 'status');
  const row = rowOf(document, 'fix/cart');
  expect(row).toMatchObject({ standing: 'canonical', from: 'main', record: { custom: { agent: 'review' } } });
  const expiry = Date.parse(row.record!.created_at) + 7_200_000;
  const expired = (now: number) => attentionOf([document], [], now).quiet.filter(({ kind }) => kind === 'expired');
  expect(expired(expiry - 1)).toEqual([]);
  expect(expired(expiry)).toMatchObject([{ rows: [tree.path], command: 'agentwt prune' }]);
});

test('starts from the fresher trunk, and does not track it', async () => {
  const { origin, repo } = makeClone();
  repo.git('config', 'branch.autoSetupMerge', 'always');
  const newer = origin.commit({ a: 'a' });
  repo.git('fetch', '-q');
  await succeed(repo, 'create', { branch: 'behind' });
  expect(at(repo, 'behind').head()).toBe(newer);
  expect(repo.tryGit('config', 'branch.behind.merge')).toBeUndefined();

  repo.git('merge', '-q', '--ff-only', 'origin/main');
  const own = repo.commit({ b: 'b' });
  await succeed(repo, 'create', { branch: 'ahead' });
  expect(at(repo, 'ahead').head()).toBe(own);
});

test('takes an existing branch, a remote one, or what --from names', async () => {
  const { origin, repo } = makeClone();
  const theirs = origin.worktree('theirs').commit({ t: 't' });
  origin.git('branch', 'other', theirs);
  repo.git('fetch', '-q');
  repo.git('branch', 'mine', theirs);
  repo.git('tag', '-a', '-m', 'One', 'v1', theirs);
  for (const input of [
    { branch: 'mine' },
    { branch: 'theirs' },
    { branch: 'origin/other' },
    { branch: 'tagged', from: 'v1' },
  ]) {
    await succeed(repo, 'create', input);
  }
  await succeed(at(repo, 'mine'), 'create', { branch: 'stacked', from: 'HEAD' });
  for (const branch of ['mine', 'theirs', 'other', 'tagged', 'stacked']) expect(at(repo, branch).head()).toBe(theirs);
  expect(repo.git('rev-parse', '--abbrev-ref', 'theirs@{u}', 'other@{u}')).toBe('origin/theirs\norigin/other');
  expect(['mine', 'tagged', 'stacked'].map((branch) => recordOf(at(repo, branch)).from)).toEqual([
    undefined,
    'v1',
    'mine',
  ]);
});

test('gives the path of a worktree that exists, and changes nothing', async () => {
  const repo = makeRepo();
  const tree = repo.worktree('cart');
  const before = describeFolder(repo.path);
  expect((await succeed(repo, 'create', { branch: 'cart', ttl: '1h' })).results[0]!.path).toBe(tree.path);
  expect((await succeed(tree, 'create', { branch: 'main' })).results[0]!.path).toBe(repo.path);
  expect(describeFolder(repo.path)).toEqual(before);
});

test('refuses whatever is in the way', async () => {
  const repo = makeRepo();
  repo.worktree('elsewhere', { path: join(sandbox(), 'elsewhere') });
  rmSync(repo.worktree('lost').path, { recursive: true });
  at(repo, 'taken').write({ mine: 'x' });
  repo.git('branch', 'a');
  const codes = async (input: { branch: string; from?: string }) => refusalCodes(await operate(repo, 'create', input));
  expect(await codes({ branch: 'taken' })).toEqual(['worktree.destination_conflict']);
  expect(await codes({ branch: 'elsewhere' })).toContain('worktree.branch_already_checked_out');
  expect(await codes({ branch: 'lost' })).toEqual(['worktree.stale_registration']);
  expect(await codes({ branch: 'a/b' })).toEqual(['branch_name_taken']);
  expect(await codes({ branch: 'a', from: 'main' })).toEqual(['branch_exists']);
  expect(await codes({ branch: 'b', from: '--all' })).toEqual(['not_found']);
  await expect(plan(repo, 'create', { branch: '../up' })).rejects.toMatchObject({ code: 'invalid_input' });
  await expect(plan(repo, 'create', { branch: 'b', ttl: 'soon' })).rejects.toMatchObject({ code: 'invalid_input' });
  expect(worktreeCount(repo)).toBe(2);
});

test('a repository without a commit is refused, and nothing is left behind', async () => {
  const repo = makeRepo(null);
  expect(refusalCodes(await operate(repo, 'create', { branch: 'cart' }))).toEqual(['no_commit']);
  expect(existsSync(`${repo.path}-wt`)).toBe(false);
});

test('is ready to work in: ignored files, the direnv approval, its own hooks, then the set-up', async () => {
  const repo = makeRepo({ '.gitignore': '.env\n', '.worktreeinclude': '.env\n', '.envrc': 'A=1\n', 'hooks/x': '' });
  repo.write({ '.env': 'KEY=1\n' }).git('config', 'core.hooksPath', join(repo.path, 'hooks'));
  execFileSync('direnv', ['allow', join(repo.path, '.envrc')]);
  await changeSettings(() => ({ setup_command: ['cat', '.env'] }));
  const emit = vi.fn();
  const report = await callProcedure('create', { branch: 'cart', confirm: ['*'] }, { cwd: repo.path, emit });
  const tree = at(repo, 'cart');
  expect(report.ok).toBe(true);
  expect(emit).toHaveBeenCalledWith({ type: 'output', item: tree.path, text: 'KEY=1\n' });
  expect(tree.git('config', 'core.hooksPath')).toBe(join(tree.path, 'hooks'));
  expect(execFileSync('direnv', ['status'], { cwd: tree.path, encoding: 'utf8' })).toMatch(/Found RC allowed (true|0)/);
});

test('a failed set-up leaves the worktree, and says so', async () => {
  const repo = makeRepo();
  await changeSettings(() => ({ setup_command: ['sh', '-c', 'exit 4'] }));
  const { ok, results } = await operate(repo, 'create', { branch: 'cart' });
  expect(ok).toBe(false);
  expect(results[0]!.message).toMatch(/The worktree stays.*exit code 4/);
  expect(recordOf(at(repo, 'cart'))).toBeDefined();
});

test('a record that cannot be written rolls back the worktree and only the branch that it made', async () => {
  const { origin, repo } = makeClone();
  origin.git('branch', 'theirs');
  repo.git('fetch', '-q');
  repo.git('branch', 'old');
  blockRecords(repo);
  const config = repo.read('.git/config');
  for (const branch of ['new/deep', 'theirs', 'old']) {
    const { results } = await operate(repo, 'create', { branch });
    expect(results).toMatchObject([
      { outcome: 'failed', message: expect.stringMatching(/record.*Nothing was created/) },
    ]);
  }
  expect(repo.git('branch', '--format=%(refname:short)')).toBe('main\nold');
  expect([worktreeCount(repo), existsSync(`${repo.path}-wt`), repo.read('.git/config')]).toEqual([0, false, config]);
});

test('twenty calls at once all succeed, and a removal by hand leaves nothing of ours', async () => {
  const repo = makeRepo();
  const branches = Array.from({ length: 20 }, (_, i) => `task/${i}`);
  const reports = await Promise.all(
    branches.map((branch) => operateInChild(repo, 'create', { branch, meta: { branch } })),
  );
  expect(reports.map((report) => report!.ok)).toEqual(branches.map(() => true));
  expect(branches.map((branch) => recordOf(at(repo, branch)).custom.branch)).toEqual(branches);
  for (const branch of branches) repo.git('worktree', 'remove', at(repo, branch).path);
  expect(Object.keys(describeFolder(repo.path)).filter((path) => /agentwt|worktrees/.test(path))).toEqual([]);
  expect(repo.read('.git/config')).not.toMatch(/task|agentwt/);
}, 120_000);

test('a create that is killed at any step leaves nothing, or something that remove takes', async () => {
  const kills = await killAtEachStep(() => {
    const repo = makeRepo();
    const check = async () => {
      if (worktreeCount(repo) > 0) {
        expect(recordOf(at(repo, 'cart'))).toBeDefined();
        await succeed(repo, 'remove', { targets: ['cart'], delete_branch: true });
      }
      expect([repo.git('branch'), existsSync(at(repo, 'cart').path)]).toEqual(['* main', false]);
    };
    return { at: repo, name: 'create', input: { branch: 'cart' }, check };
  });
  expect(kills).toBeGreaterThan(3);
}, 120_000);

test('a create that is killed in the middle of its checkout can be removed', async () => {
  const repo = makeRepo({ 'a.txt': 'a', 'm.bin': 'm', 'z.txt': 'z', '.gitattributes': '*.bin filter=die\n' });
  repo.git('config', 'filter.die.smudge', 'kill -9 0');
  expect(await operateInChild(repo, 'create', { branch: 'cart' })).toBeUndefined();
  expect(repo.git('worktree', 'list')).toMatch(/locked/);
  repo.git('config', '--unset', 'filter.die.smudge');
  const { recovered } = await plan(repo, 'remove', { targets: ['cart'] });
  expect(recovered![0]).toMatch(/^Finished the interrupted create/);
  await succeed(repo, 'remove', { targets: ['cart'] });
}, 60_000);

test('a create that is killed keeps the index of a worktree that has been moved since', async () => {
  const repo = makeRepo();
  writeHook(repo, 'post-checkout', 'kill -9 0');
  expect(await operateInChild(repo, 'create', { branch: 'cart' })).toBeUndefined();
  at(repo, 'cart').write({ 'new.txt': 'staged' }).git('add', 'new.txt');
  const moved = new Checkout(join(sandbox(), 'moved'));
  renameSync(at(repo, 'cart').path, moved.path);
  await succeed(repo, 'repair', { path: moved.path });
  expect(moved.git('show', ':new.txt')).toBe('staged');
}, 60_000);

test('with a separate git dir, create and migrate refuse a call from a linked worktree', async () => {
  const repo = makeProject('shop', 'separate git dir');
  const stray = repo.worktree('stray', { path: join(sandbox(), 'stray') });
  const refusal = { code: 'primary_unknown', remedy: expect.stringContaining('primary checkout') };
  await expect(operate(stray, 'create', { branch: 'cart' })).rejects.toMatchObject(refusal);
  await expect(operate(stray, 'migrate')).rejects.toMatchObject(refusal);
  expect(existsSync(join(sandbox(), 'shop.git-wt'))).toBe(false);

  await succeed(repo, 'migrate');
  await expect(operate(at(repo, 'stray'), 'create', { branch: 'cart' })).rejects.toMatchObject(refusal);
}, 60_000);

test('a failing hook rolls it back', async () => {
  const repo = makeRepo();
  writeHook(repo, 'post-checkout', 'echo no >&2; exit 1');
  expect((await operate(repo, 'create', { branch: 'cart' })).results[0]!.outcome).toBe('failed');
  expect([worktreeCount(repo), repo.git('branch')]).toEqual([0, '* main']);
});

test('undo archives it with the branch that it made, unless it has work', async () => {
  const repo = makeRepo();
  await succeed(repo, 'create', { branch: 'cart' });
  const tree = at(repo, 'cart').write({ idea: 'x' });
  expect(refusalCodes(await operate(repo, 'undo'))).toEqual(['uncommitted']);
  tree.write({ idea: null });
  await succeed(repo, 'undo');
  expect([existsSync(tree.path), repo.git('branch')]).toEqual([false, '* main']);
});
