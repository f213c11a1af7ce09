import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, type TestContext } from 'vitest';
import type { MigrationReport } from '../../shared/migration';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { operate } from '../support/operate';
import { Checkout, describeFolder, makeRepo } from '../support/repo';

export const homeOf = (repo: Checkout, branch: string) => new Checkout(join(`${repo.path}-wt`, branch));

export const migrate = (at: { path: string }, input = {}) => operate(at, 'migrate', input) as Promise<MigrationReport>;

export const shop = () => makeRepo({ 'README.md': 'shop\n', 'src/cart.ts': 'cart\n', '.gitignore': '.env\nbuild/\n' });

/** A worktree with work of every kind, at a path in the sandbox or at an absolute one. */
export function stray(repo: Checkout, branch: string, where = `elsewhere/${branch}`) {
  const tree = repo.worktree(branch, { path: where.startsWith('/') ? where : join(sandbox(), where) });
  tree.write({ 'staged.txt': branch }).git('add', 'staged.txt');
  return tree.write({ 'README.md': `edited in ${branch}\n`, 'new/notes.md': branch, '.env': `KEY=${branch}\n` });
}

/** All that a move has to keep. The `.git` files are left out, as they name paths. */
export function stateOf(tree: Checkout) {
  return {
    files: Object.fromEntries(Object.entries(describeFolder(tree.path)).filter(([path]) => !path.endsWith('/.git'))),
    index: tree.git('ls-files', '--stage', '-v'),
    head: tree.git('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'),
    status: tree.git('--no-optional-locks', 'status', '--porcelain', '--ignore-submodules=none'),
    top: tree.git('rev-parse', '--show-toplevel') === tree.path,
  };
}

/** Git knows every worktree where it is, and no staging folder or draft is left in `folders`. */
export async function expectTidy(repo: Checkout, ...folders: string[]) {
  expect(repo.git('worktree', 'list', '--porcelain')).not.toContain('prunable');
  expect((await call(repo, 'topology')).findings).toEqual([]);
  const names = [sandbox(), ...folders].flatMap((folder) => Object.keys(describeFolder(folder)));
  expect(names.filter((name) => /\.agentwt-(moving|copy|new)|-before-move-/.test(name))).toEqual([]);
}

/** An empty folder on another device than the sandbox's. */
export function otherDevice({ skip }: Pick<TestContext, 'skip'>) {
  if (!existsSync('/dev/shm') || statSync('/dev/shm').dev === statSync(sandbox()).dev) skip('It needs /dev/shm.');
  const folder = mkdtempSync('/dev/shm/agentwt-test-');
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const namesIn = (folder: string) => readdirSync(folder).sort();
