import { join } from 'node:path';
import { sandbox } from '../support/isolate';
import { Checkout, describeFolder, makeRepo } from '../support/repo';

export const homeOf = (repo: Checkout, branch: string) => new Checkout(join(`${repo.path}-wt`, branch));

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
