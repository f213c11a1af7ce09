import { cpSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { adminDirOf, landedScene } from '../archive/scene';
import { startClaude } from '../support/agents';
import { sandbox } from '../support/isolate';
import { withMount } from '../support/mounts';
import { succeed } from '../support/operate';
import { Checkout, makeRepo } from '../support/repo';
import { expectRefusal } from './removal-scenes';

const EVERY_FLAG = { force: true, ignore_holders: true, delete_branch: true };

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
