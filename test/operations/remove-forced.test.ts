import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { collectGarbage, expectRoundTrip, inside, landedScene, messyScene } from '../archive/scene';
import { sandbox } from '../support/isolate';
import { plan, succeed } from '../support/operate';
import { makeRepo } from '../support/repo';
import { addSubmodule, expectRefusal, nestRepo } from './removal-scenes';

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
