import { chmodSync, cpSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { callProcedure } from '../../main/procedures';
import { adminDirOf, collectGarbage, expectRoundTrip, inside, landed, landedScene, messyScene } from '../archive/scene';
import { startClaude, startProcess } from '../support/agents';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { withMount } from '../support/mounts';
import { operate, plan, refusalCodes, selectedIn, succeed } from '../support/operate';
import { Checkout, describeFolder, makeRepo } from '../support/repo';

const EVERY_FLAG = { force: true, ignore_holders: true, delete_branch: true };

/** Expects a refusal that changes nothing, and returns it. */
async function expectRefusal(repo, target, code, flags = {}) {
  const disk = () => [repo.path, `${repo.path}-wt`].filter(existsSync).map(describeFolder);
  const before = disk();
  const report = await operate(repo, 'remove', { targets: [target], ...flags });
  expect(refusalCodes(report)).toContain(code);
  expect(report).toMatchObject({ ok: false, results: [{ outcome: 'refused' }] });
  expect(disk()).toEqual(before);
  return report.plan.items[0].refusals.find((refusal) => refusal.code === code);
}

function nestRepo(worktree, name) {
  const nested = inside(worktree, name);
  mkdirSync(nested.path, { recursive: true });
  nested.git('init', '-q');
  nested.commit({ 'own.txt': 'only here\n' });
}

function addSubmodule(repo, worktree) {
  worktree.git('submodule', 'add', '-q', makeRepo({ 'lib.txt': 'lib\n' }, { name: 'library' }).path, 'lib');
  worktree.commit();
  repo.squash('cart');
  return inside(worktree, 'lib');
}

const looseCommit = (worktree, message) => worktree.git('commit-tree', '-p', 'HEAD', '-m', message, 'HEAD^{tree}');

describe('what looks clean goes without a flag, and comes back whole', () => {
  test.for(
    Object.entries({
      'an ignored .env and noise': ({ cart }) => cart.write({ '.env': 'KEY=1\n', '.idea/x.xml': '' }),
      'a mode that core.fileMode hides': ({ cart }) => {
        cart.git('config', 'core.fileMode', 'false');
        chmodSync(join(cart.path, 'a.txt'), 0o755);
      },
      'an edit that a clean filter strips': ({ repo, cart }) => {
        repo.git('config', 'filter.strip.clean', 'sed /secret/d');
        repo.write({ '.git/info/attributes': 'a.txt filter=strip\n' });
        cart.write({ 'a.txt': 'a\nsecret\n' }).git('add', 'a.txt');
      },
      'a flag on a file that was not edited': ({ cart }) => cart.git('update-index', '--assume-unchanged', 'a.txt'),
      'a sparse checkout': ({ cart }) => cart.git('sparse-checkout', 'set', '--no-cone', '/a.txt'),
      'its own configuration': ({ cart }) => {
        cart.git('config', 'extensions.worktreeConfig', 'true');
        cart.git('config', '--worktree', 'user.name', 'Other');
      },
      'a pushed submodule': ({ repo, cart }) => addSubmodule(repo, cart),
      "files in an uninitialised submodule's folder": ({ repo, cart }) => {
        addSubmodule(repo, cart);
        cart.git('submodule', 'deinit', '-q', '-f', 'lib');
        cart.write({ 'lib/notes.txt': 'unseen\n' });
      },
    }),
  )('%s', async ([, arrange]) => {
    const scene = landedScene();
    arrange(scene);
    await expectRoundTrip(scene.repo, scene.cart);
  });

  test('the plan lists ignored files, and changes nothing', async () => {
    const { repo, cart } = landedScene();
    cart.write({ '.env': '', 'web/node_modules/x/index.js': '' });
    const before = [repo.path, cart.path].map(describeFolder);
    const [item] = (await plan(repo, 'remove', { targets: ['cart'] })).plan.items;
    expect(item.summary).toContain(repo.head().slice(0, 7));
    expect(item.sections).toEqual([
      { title: expect.stringContaining('Ignored'), lines: ['.env', 'web/node_modules/'] },
    ]);
    expect([repo.path, cart.path].map((path) => Object.keys(describeFolder(path)))).toEqual(before.map(Object.keys));
  });

  test('commits that only its reflogs and its own refs hold, and a ref whose commit is lost already', async () => {
    const { repo, cart } = landedScene();
    cart.git('update-ref', 'refs/worktree/lost', looseCommit(cart, 'lost'));
    repo.git('prune', '--expire=now');
    const resetAway = cart.commit({ 'x.txt': 'x\n' });
    cart.git('reset', '-q', '--hard', 'HEAD^');
    cart.git('checkout', '-q', '--detach');
    const detached = cart.commit({ 'y.txt': 'y\n' });
    cart.git('checkout', '-q', 'cart');
    const own = looseCommit(cart, 'own');
    cart.git('update-ref', 'refs/worktree/own', own);
    await succeed(repo, 'remove', { targets: ['cart'], delete_branch: true });
    collectGarbage(repo);
    expect(repo.tryGit('cat-file', '-t', detached)).toBeUndefined();
    await succeed(repo, 'undo');
    for (const oid of [resetAway, detached, own]) expect(repo.git('cat-file', '-t', oid)).toBe('commit');
  });

  test('a link is never followed', async () => {
    const { repo, cart } = landedScene();
    const outside = makeRepo({ 'keep.txt': 'keep\n' }, { name: 'outside' });
    const before = describeFolder(outside.path);
    mkdirSync(join(cart.path, 'node_modules'));
    symlinkSync(outside.path, join(cart.path, 'node_modules/link'));
    await expectRoundTrip(repo, cart);
    await succeed(repo, 'remove', { targets: ['cart'] });
    await succeed(repo, 'archive_purge', { ids: ['cart'] });
    expect(describeFolder(outside.path)).toEqual(before);
  });
});

describe('work that git overlooks needs --force, and comes back whole', () => {
  const hide =
    (option) =>
    ({ cart }) => {
      cart.git('update-index', option, 'a.txt');
      cart.write({ 'a.txt': 'hidden\n' });
    };
  test.for([
    ['an assume-unchanged edit', 'hidden_edits', hide('--assume-unchanged')],
    ['a skip-worktree edit', 'hidden_edits', hide('--skip-worktree')],
    [
      'an edit under core.ignoreStat',
      'hidden_edits',
      ({ cart }) => {
        cart.git('config', 'core.ignoreStat', 'true');
        cart.write({ 'a.txt': null }).git('checkout', 'a.txt');
        cart.write({ 'a.txt': 'hidden\n' });
      },
    ],
    [
      'a new file under status.showUntrackedFiles=no',
      'uncommitted',
      ({ cart }) => cart.write({ new: '' }).git('config', 'status.showUntrackedFiles', 'no'),
    ],
    [
      'an edit that a faulty fsmonitor misses',
      'uncommitted',
      ({ cart }) => {
        const hook = join(sandbox(), 'fsmonitor');
        writeFileSync(hook, '#!/bin/sh\nprintf "token\\0"\n', { mode: 0o755 });
        cart.git('config', 'core.fsmonitor', hook);
        for (let i = 0; i < 2; i++) cart.git('status');
        cart.write({ 'a.txt': 'missed\n' });
      },
    ],
    [
      'content that is only staged',
      'uncommitted',
      ({ cart }) => {
        cart.write({ 'a.txt': 'only staged\n' }).git('add', 'a.txt');
        cart.git('write-tree');
        cart.write({ 'a.txt': 'a\n' });
      },
    ],
    ['a repository in an untracked folder', 'nested_checkout', ({ cart }) => nestRepo(cart, 'new/inner')],
    ['a repository in an ignored folder', 'nested_checkout', ({ cart }) => nestRepo(cart, 'node_modules/deep/inner')],
    [
      'git init in a tracked folder',
      'nested_checkout',
      ({ repo, cart }) => {
        cart.commit({ 'src/own.txt': 'only here\n' });
        repo.squash('cart');
        nestRepo(cart, 'src');
      },
    ],
    [
      'a landed gitlink whose commit was never pushed',
      'submodule_commits',
      ({ repo, cart }) => {
        cart.git('submodule', 'add', '-q', makeRepo({ 'lib.txt': 'lib\n' }, { name: 'library' }).path, 'lib');
        inside(cart, 'lib').commit({ 'lib.txt': 'unpushed\n' });
        cart.commit();
        repo.squash('cart');
      },
    ],
    [
      'an edit in a submodule with ignore=all',
      'uncommitted',
      ({ repo, cart }) => {
        addSubmodule(repo, cart).write({ 'lib.txt': 'edited\n' });
        cart.git('config', 'submodule.lib.ignore', 'all');
      },
    ],
    [
      'a commit on a detached HEAD',
      'not_landed',
      ({ cart }) => {
        cart.git('checkout', '-q', '--detach');
        cart.commit({ 'x.txt': 'x\n' });
      },
    ],
    ['a landing that was reverted', 'reverted', ({ repo }) => repo.git('revert', '--no-edit', 'HEAD')],
  ])('%s', async ([, code, arrange]) => {
    const scene = landedScene();
    arrange(scene);
    expect((await expectRefusal(scene.repo, scene.cart.path, code)).passed_by).toBe('force');
    await expectRoundTrip(scene.repo, scene.cart, { force: true });
  });

  test('the plan says what is at stake', async () => {
    const { repo } = messyScene();
    const { sections } = (await plan(repo, 'remove', { targets: ['cart'], force: true })).plan.items[0];
    expect(sections.filter((section) => section.at_stake).flatMap(({ lines }) => lines)).toEqual(
      expect.arrayContaining([expect.stringContaining('Add more'), 'a.txt (edited)', 'new.txt (new)']),
    );
  });

  test('of several missing folders only the named one is dropped, with its staged blobs kept', async () => {
    const { repo, cart } = messyScene();
    const other = repo.worktree('other');
    for (const { path } of [cart, other]) renameSync(path, `${path}-away`);
    expect((await expectRefusal(repo, 'cart', 'missing')).remedy).toContain('repair');
    await succeed(repo, 'remove', { targets: ['cart'], force: true, delete_branch: true });
    expect(repo.git('worktree', 'list')).toContain('[other]');
    collectGarbage(repo);
    await succeed(repo, 'undo');
    renameSync(`${cart.path}-away`, cart.path);
    expect(cart.git('show', ':a.txt')).toBe('staged');
  });
});

describe('no flag passes', () => {
  test.for([
    ['a lock', 'locked', ({ repo, cart }) => repo.git('worktree', 'lock', cart.path)],
    [
      'a locked worktree in an ignored folder',
      'contains_worktree',
      ({ repo, cart }) => {
        repo.git('worktree', 'lock', repo.worktree('inner', { path: join(cart.path, 'vendor/inner') }).path);
      },
    ],
    [
      "another repository's worktree in an ignored folder",
      'contains_worktree',
      ({ cart }) => {
        makeRepo(undefined, { name: 'other' }).worktree('inner', { path: join(cart.path, 'node_modules/a/inner') });
      },
    ],
    [
      'a stopped rebase with an autostash',
      'in_progress',
      ({ cart }) => {
        cart.write({ 'a.txt': 'stashed\n' });
        cart.git('-c', 'sequence.editor=sed -i.bak s/^pick/edit/', 'rebase', '-i', '--autostash', 'HEAD^');
      },
    ],
    ['a bisect', 'in_progress', ({ cart }) => cart.git('bisect', 'start')],
    ['an index.lock', 'git_busy', ({ cart }) => writeFileSync(join(adminDirOf(cart), 'index.lock'), '')],
    [
      'a path that is now a link',
      'link',
      ({ cart }) => {
        renameSync(cart.path, `${cart.path}-real`);
        symlinkSync(`${cart.path}-real`, cart.path);
      },
    ],
    ['a folder without its .git file', 'unreadable', ({ cart }) => cart.write({ '.git': null })],
    [
      'a copy of another worktree at the path',
      'unreadable',
      ({ repo, cart }) => {
        rmSync(cart.path, { recursive: true });
        cpSync(repo.worktree('other').path, cart.path, { recursive: true });
      },
    ],
    [
      'a second checkout of the branch',
      'branch_in_use',
      ({ repo }) => repo.git('worktree', 'add', '-qf', join(sandbox(), 'twin'), 'cart'),
    ],
    ['a live agent', 'live_agent', ({ cart }) => startClaude(cart.path)],
    [
      'a live agent that names it through a link',
      'live_agent',
      ({ cart }) => {
        symlinkSync(cart.path, join(sandbox(), 'alias'));
        return startClaude(join(sandbox(), 'alias'));
      },
    ],
  ])('%s', async ([, code, arrange]) => {
    const scene = landedScene();
    await arrange(scene);
    const refusal = await expectRefusal(scene.repo, scene.cart.path, code, EVERY_FLAG);
    expect(refusal.passed_by).toBeUndefined();
  });

  test('the primary checkout, or a landing branch, though its linked worktree can go', async () => {
    const { repo } = landedScene();
    await expectRefusal(repo, repo.path, 'primary', EVERY_FLAG);
    repo.worktree('release/1');
    await expectRefusal(repo, 'release/1', 'base_branch', EVERY_FLAG);
    await succeed(repo, 'remove', { targets: ['release/1'] });
    await expectRefusal(repo, 'release/1', 'base_branch', EVERY_FLAG);
  });

  test('a branch that is being rebased, which git lists without a worktree', async () => {
    const { repo, cart } = landedScene();
    cart.git('-c', 'sequence.editor=sed -i.bak s/^pick/edit/', 'rebase', '-i', 'HEAD^');
    await expectRefusal(repo, 'cart', 'branch_in_use', EVERY_FLAG);
  });

  test('a registration from another system', async () => {
    const { repo, cart } = landedScene();
    writeFileSync(join(adminDirOf(cart), 'gitdir'), 'C:/Users/ada/cart/.git\n');
    await expectRefusal(repo, 'cart', 'other_system', EVERY_FLAG);
  });

  test('a bind mount in an ignored folder', async (context) => {
    const { repo, cart } = landedScene();
    const data = new Checkout(join(sandbox(), 'mounted')).write({ 'rows.db': 'rows' });
    const refuse = async () => void (await expectRefusal(repo, 'cart', 'contains_mount', EVERY_FLAG));
    await withMount(context, join(cart.path, 'vendor/my data'), refuse, ['--bind', data.path]);
  });
});

test('a process in it needs --ignore-holders, which --force is not', async () => {
  const { repo, cart } = landedScene();
  await startProcess(cart.path);
  expect((await expectRefusal(repo, 'cart', 'held', { force: true })).passed_by).toBe('ignore_holders');
  await succeed(repo, 'remove', { targets: ['cart'], ignore_holders: true });
});

test('a name is never matched by the end of a path', async () => {
  const { repo } = landedScene();
  repo.worktree('other', { path: join(sandbox(), 'deep/name') });
  await expect(plan(repo, 'remove', { targets: ['name'] })).rejects.toMatchObject({ code: 'not_found' });
});

test.for(
  Object.entries({
    'a commit': (cart) => cart.commit({ 'late.txt': 'late\n' }),
    'a new file': (cart) => cart.write({ 'late.txt': 'late\n' }),
    'a repository in an ignored folder': (cart) => nestRepo(cart, 'vendor/late'),
    'an agent': (cart) => startClaude(cart.path),
  }),
)('%s that comes after the confirmation stops it, even with --force', async ([, change]) => {
  const { repo, cart } = landedScene();
  const input = { targets: ['cart'], force: true, delete_branch: true };
  const confirm = selectedIn(await plan(repo, 'remove', input));
  await change(cart);
  expect(await plan(repo, 'remove', { ...input, confirm })).toMatchObject({ state: 'changed', results: [] });
  expect(existsSync(cart.path)).toBe(true);
});

test('a branch that moves after the guards is kept, and so is the remote branch', async () => {
  const { repo, cart } = landedScene();
  const remote = makeRepo(null, { name: 'remote', init: ['--bare'] });
  repo.git('remote', 'add', 'origin', remote.path);
  const tax = landed(repo, 'tax');
  repo.git('push', '-qu', 'origin', 'cart', 'tax');
  const late = looseCommit(cart, 'late');
  const emit = ({ item, state }) =>
    item === cart.path && state === 'started' && repo.git('update-ref', 'refs/heads/cart', late);
  const input = { targets: ['cart', 'tax'], delete_branch: true, confirm: ['*'] };
  const { results } = await callProcedure('remove', input, { cwd: repo.path, emit });
  expect(results).toMatchObject([
    { outcome: 'failed', message: expect.stringContaining('moved on') },
    { outcome: 'done' },
  ]);
  expect([repo.head('cart'), existsSync(tax.path)]).toEqual([late, false]);
  expect(repo.git('branch', '-a', '--format=%(refname:short)').split('\n')).toEqual([
    'cart',
    'main',
    'origin/cart',
    'origin/tax',
  ]);
  expect(remote.git('branch')).toContain('tax');
});

test('each target has its own outcome, and nothing of ours stays in the repository', async () => {
  const { repo, cart } = landedScene();
  cart.write({ 'new.txt': '' });
  const deep = landed(repo, 'a/b/c');
  const before = Object.keys(describeFolder(repo.path));
  const report = await operate(deep, 'remove', { targets: ['cart', '.'], delete_branch: true });
  expect(report.results.map(({ outcome }) => outcome)).toEqual(['refused', 'done']);
  expect(existsSync(join(`${repo.path}-wt`, 'a'))).toBe(false);
  expect(before).toEqual(
    expect.arrayContaining(Object.keys(describeFolder(repo.path)).filter((path) => !path.endsWith('packed-refs'))),
  );
  expect((await call(repo, 'archive_list')).entries).toHaveLength(1);
});

test('a branch without a worktree goes only with --delete-branch, whatever its name', async () => {
  const { repo } = landedScene();
  repo.git('update-ref', 'refs/heads/-sours', 'cart');
  repo.git('tag', 'cart', 'main');
  expect((await expectRefusal(repo, '-sours', 'only_a_branch')).passed_by).toBe('delete_branch');
  await succeed(repo, 'remove', { targets: ['-sours', 'cart'], delete_branch: true });
  expect(repo.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main\nrefs/tags/cart');
  await succeed(repo, 'undo');
  expect(repo.head('refs/heads/-sours')).toBe(repo.head('refs/heads/cart'));
});

test('a worktree before its first commit, with a staged file', async () => {
  const { repo, cart } = landedScene();
  cart.git('checkout', '-q', '--orphan', 'fresh');
  cart.write({ 'first.txt': 'first\n' }).git('add', 'first.txt');
  await expectRoundTrip(repo, cart, { force: true });
  expect(cart.git('show', ':first.txt')).toBe('first');
});
