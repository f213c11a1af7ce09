import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { collectGarbage, expectRoundTrip, landedScene } from '../archive/scene';
import { plan, succeed } from '../support/operate';
import { describeFolder, makeRepo } from '../support/repo';
import { addSubmodule, looseCommit } from './removal-scenes';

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
