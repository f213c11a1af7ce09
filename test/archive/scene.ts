import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { succeed } from '../support/operate';
import { Checkout, describeFolder, makeRepo } from '../support/repo';

export const IGNORES = '.env\nnode_modules/\nvendor/\n';

/** A repository with the worktree `cart`, whose one commit was squashed into main. */
export function landedScene(options = {}) {
  const repo = makeRepo({ 'a.txt': 'a\n', '.gitignore': IGNORES }, options);
  return { repo, cart: landed(repo, 'cart') };
}

export function landed(repo: Checkout, branch: string, options = {}) {
  const worktree = repo.worktree(branch, options);
  worktree.commit({ [`${branch}.txt`]: `${branch}\n` });
  repo.squash(`refs/heads/${branch}`);
  return worktree;
}

/** `cart` with an unlanded commit, one that was reset away, and staged, edited, new and ignored files. */
export function messyScene(options = {}) {
  const { repo, cart } = landedScene(options);
  const dropped = cart.commit({ 'dropped.txt': 'reset away\n' });
  cart.git('reset', '-q', '--hard', 'HEAD^');
  cart.commit({ 'more.txt': 'unlanded\n' }, 'Add more');
  cart.git('config', 'branch.cart.description', 'two\nlines');
  cart.write({ 'a.txt': 'staged\n' }).git('add', 'a.txt');
  cart.write({ 'a.txt': 'edited\n', '.env': 'KEY=1\n', 'new.txt': 'new\n' });
  return { repo, cart, dropped };
}

export const adminDirOf = (worktree: Checkout) => worktree.git('rev-parse', '--absolute-git-dir');

/** Everything about a worktree that a restore has to give back. */
export function stateOf(worktree: Checkout) {
  const branch = worktree.tryGit('symbolic-ref', '-q', 'HEAD');
  return {
    files: describeFolder(worktree.path),
    admin: describeFolder(adminDirOf(worktree)),
    head: worktree.tryGit('rev-parse', 'HEAD'),
    branch,
    status: worktree.git('--no-optional-locks', 'status', '--porcelain=v2', '--ignored'),
    staged: worktree.tryGit('diff-index', '--cached', '-p', 'HEAD'),
    reflog: branch && worktree.tryGit('log', '-g', '--date=raw', '--format=%H %gd %gn %gs', branch, '--'),
    settings: worktree.tryGit('config', '--get-regexp', '^branch\\.cart'),
  };
}

export function collectGarbage(repo: Checkout) {
  repo.git('reflog', 'expire', '--expire=now', '--expire-unreachable=now', '--all');
  repo.git('gc', '-q', '--prune=now');
}

/** Replaces all of main's history. */
export function rewriteTrunk(repo: Checkout) {
  repo.git('checkout', '-q', '--orphan', 'rewritten');
  repo.git('rm', '-rqf', '.');
  repo.commit({ '.gitignore': IGNORES, 'other.txt': 'other\n' });
  repo.git('branch', '-M', 'main');
}

export function expectSound(repo: Checkout) {
  expect(repo.git('fsck', '--full', '--no-dangling', '--no-progress')).toBe('');
}

/** Removes a worktree with its branch, collects garbage, restores it, and expects it to be the same. */
export async function expectRoundTrip(repo: Checkout, worktree: Checkout, input = {}, meanwhile = () => {}) {
  const before = stateOf(worktree);
  const { results } = await succeed(repo, 'remove', { targets: [worktree.path], delete_branch: true, ...input });
  expect(existsSync(worktree.path)).toBe(false);
  expect(repo.git('worktree', 'list')).not.toContain(worktree.path);
  meanwhile();
  collectGarbage(repo);
  await succeed(repo, 'archive_restore', { ids: [results[0].archive_id!] });
  expect(stateOf(worktree)).toEqual(before);
  expectSound(repo);
}

export const inside = (worktree: Checkout, name: string) => new Checkout(join(worktree.path, name));
