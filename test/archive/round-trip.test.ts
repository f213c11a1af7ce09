import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { test } from 'vitest';
import { enterSandbox } from '../support/isolate';
import { makeRepo } from '../support/repo';
import { expectRoundTrip, IGNORES, inside, rewriteTrunk } from './scene';

const ODD_NAMES = ['plain', 'with space', 'new\nline', '-dash', '*', 'ünï', 'deep/er/file', 'quote"\\'];

/** Each takes the worktree, a file name of its own, and some bytes. */
const MESSES = {
  commit: (tree, name, bytes) => tree.commit({ [name]: bytes }, 'Work'),
  amend: (tree, name, bytes) => {
    tree.commit({ [name]: bytes }, 'Draft');
    tree.write({ [name]: 'amended' }).git('commit', '-qa', '--amend', '-m', 'Amended');
  },
  stage: (tree, name, bytes) => {
    tree.write({ [name]: bytes }).git('--literal-pathspecs', 'add', '--', name);
    tree.write({ [name]: 'edited after staging\r\n' });
  },
  intend: (tree, name, bytes) => tree.write({ [name]: bytes }).git('--literal-pathspecs', 'add', '-N', '--', name),
  untracked: (tree, name, bytes) => tree.write({ [name]: bytes }),
  ignored: (tree, name, bytes) => tree.write({ [`node_modules/${name}`]: bytes }),
  deleted: (tree) => tree.write({ 'b.txt': null }),
  mode: (tree, name, bytes) => chmodSync(join(tree.write({ [name]: bytes }).path, name), 0o600 | (bytes[0] & 0o177)),
  link: (tree, name) => symlinkSync('../../../nowhere', `${join(tree.write({ [name]: '' }).path, name)}.link`),
  emptyFolder: (tree, name) => mkdirSync(join(tree.path, name), { recursive: true, mode: 0o750 }),
  notUtf8: (tree, _name, bytes) => {
    if (process.platform === 'linux') writeFileSync(Buffer.from([...Buffer.from(`${tree.path}/raw`), 0xff]), bytes);
  },
  fifo: (tree) => existsSync(join(tree.path, 'pipe')) || execFileSync('mkfifo', [join(tree.path, 'pipe')]),
  hidden: (tree, _name, bytes) => {
    tree.git('update-index', '--assume-unchanged', 'a.txt');
    tree.write({ 'a.txt': bytes });
  },
  nested: (tree, name, bytes) => {
    const nested = inside(tree, `vendor/${name}`).write({ own: bytes });
    nested.git('init', '-q', '--template=');
    nested.commit({}, 'Nested');
  },
  splitIndex: (tree) => tree.git('update-index', '--split-index'),
  detach: (tree) => tree.git('checkout', '-q', '--detach'),
  conflict: (tree, _name, bytes) => {
    const blob = (stage) =>
      execFileSync('git', ['hash-object', '-w', '--stdin'], { cwd: tree.path, input: `${stage}${bytes}` })
        .toString()
        .trim();
    const input = [1, 2, 3].map((stage) => `100644 ${blob(stage)} ${stage}\tconflict.txt\n`).join('');
    execFileSync('git', ['update-index', '--index-info'], { cwd: tree.path, input });
    tree.write({ 'conflict.txt': '<<<<<<<\n' });
    if (bytes[0] % 2) tree.git('add', 'conflict.txt');
  },
};

const mess = fc.tuple(
  fc.constantFrom(...Object.keys(MESSES)),
  fc.constantFrom(...ODD_NAMES),
  fc.uint8Array({ minLength: 1 }),
);

test('any messy worktree comes back the same after its branch, the reflogs and the garbage are gone', async () => {
  const property = fc.asyncProperty(
    fc.array(mess, { minLength: 4, maxLength: 10 }),
    fc.boolean(),
    async (messes, rewritten) => {
      const leave = enterSandbox();
      try {
        const repo = makeRepo({ 'a.txt': 'a\n', 'b.txt': 'b\n', '.gitignore': IGNORES });
        const tree = repo.worktree('cart');
        const lastly = ([kind]) => Number(kind === 'conflict');
        for (const [i, [kind, name, bytes]] of [...messes].sort((a, b) => lastly(a) - lastly(b)).entries()) {
          MESSES[kind](tree, `${name}${i}`, Buffer.from(bytes));
        }
        await expectRoundTrip(repo, tree, { force: true }, () => rewritten && rewriteTrunk(repo));
      } finally {
        leave();
      }
    },
  );
  await fc.assert(property, { seed: Number(process.env.AGENTWT_TEST_SEED ?? 5), numRuns: 20, endOnFailure: true });
});
