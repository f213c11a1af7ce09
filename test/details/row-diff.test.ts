import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call } from '../support/call';
import { describeFolder, lines, makeRepo } from '../support/repo';

const summary = ({ files }) =>
  files.map((file) => [file.path, file.status, file.additions, file.deletions, file.omitted]);

test("gives each file git's own patch against the fork point", async () => {
  const repo = makeRepo({ 'a.txt': lines(), 'old.txt': lines({}, 50), gone: 'x\n', link: 'file\n' });
  const base = repo.head();
  const tree = repo.worktree('work');
  repo.commit({ 'later.txt': 'on the trunk\n' });
  rmSync(join(tree.path, 'link'));
  symlinkSync('a.txt', join(tree.path, 'link'));
  tree.commit({
    'a.txt': lines({ 3: 'diff --git a/x b/x', 9: 'café' }),
    'image.png': Buffer.from([0, 1, 2]),
    'old.txt': null,
    'new\n"name".txt': lines({}, 50),
    gone: null,
  });
  const diff = await call(repo, 'diff', { target: 'work' });
  expect(diff.base).toBe(base);
  expect(summary(diff.committed)).toEqual([
    ['a.txt', 'modified', 2, 2, undefined],
    ['gone', 'deleted', 0, 1, undefined],
    ['image.png', 'added', 0, 0, 'binary'],
    ['link', 'type_changed', 1, 1, undefined],
    ['new\n"name".txt', 'renamed', 0, 0, undefined],
  ]);
  for (const { path, old_path = path, patch } of diff.committed.files.filter(({ omitted }) => !omitted)) {
    expect(patch).toBe(`${repo.git('diff-tree', '-p', '-M', base, 'work', '--', path, old_path)}\n`);
  }
  expect(diff.uncommitted).toEqual({ files: [] });
});

test('leaves out a huge patch and keeps those around it, across many chunks', async () => {
  const repo = makeRepo();
  const many = Object.fromEntries(
    Array.from({ length: 400 }, (_, i) => [`z/${i}`, lines({ 1: `${i}` }, 20 + (i % 90))]),
  );
  repo.worktree('work').commit({ 'huge.txt': lines({}, 300_000), ...many });
  const { files } = (await call(repo, 'diff', { target: 'work' })).committed;
  expect(files[0]).toMatchObject({ path: 'huge.txt', additions: 300_000, omitted: 'too_large' });
  expect(
    files
      .slice(1)
      .map(({ patch }) => patch)
      .join(''),
  ).toBe(`${repo.git('diff-tree', '-p', 'main', 'work', '--', 'z')}\n`);
  for (const { path, patch } of files.slice(1)) expect(patch.startsWith(`diff --git a/${path} `)).toBe(true);
});

test('an orphan is compared with nothing, and a branch alone has no edits', async () => {
  const repo = makeRepo();
  repo.git('switch', '-q', '--orphan', 'pages');
  repo.commit({ 'index.html': 'hi\n' });
  repo.git('switch', '-q', 'main');
  const { base, committed, uncommitted } = await call(repo, 'diff', { target: 'pages' });
  expect([base, summary(committed), uncommitted]).toEqual([
    undefined,
    [['index.html', 'added', 1, 0, undefined]],
    undefined,
  ]);
});

test('shows staged, unstaged and untracked edits without noise, and changes no byte', async () => {
  const repo = makeRepo({ 'a.txt': lines(), 'b.txt': 'b\n', 'c.txt': 'c\n', '.gitignore': '.env\n' });
  const tree = repo.worktree('work').write({ 'a.txt': lines({ 2: 'staged' }) });
  tree.git('add', 'a.txt');
  tree.write({
    'a.txt': lines({ 2: 'staged', 20: 'not staged' }),
    'b.txt': null,
    'new/n.txt': 'new\n',
    '.env': 'x',
    '.idea/x': 'x',
  });
  const before = [repo, tree].map(({ path }) => describeFolder(path));
  const { committed, uncommitted, findings } = await call(repo, 'diff', { target: tree.path });
  expect([committed.files, findings]).toEqual([[], []]);
  expect(summary(uncommitted)).toEqual([
    ['a.txt', 'modified', 2, 2, undefined],
    ['b.txt', 'deleted', 0, 1, undefined],
    ['new/n.txt', 'added', 1, 0, undefined],
  ]);
  expect([repo, tree].map(({ path }) => describeFolder(path))).toEqual(before);
});

test('a merged row shows what it brought, and a row on another branch only its own work', async () => {
  const repo = makeRepo();
  repo.worktree('merged').commit({ 'm.txt': 'm\n' });
  repo.git('merge', '-q', '--no-ff', '--no-edit', 'merged');
  repo.worktree('develop').commit({ 'd.txt': 'd\n' });
  repo.worktree('feature', { from: 'develop' }).commit({ 'f.txt': 'f\n' });
  const paths = async (target) => (await call(repo, 'diff', { target })).committed.files.map(({ path }) => path);
  expect([await paths('merged'), await paths('feature'), await paths('main')]).toEqual([['m.txt'], ['f.txt'], []]);
});
