import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { call } from '../support/call';
import { agentwt } from '../support/cli';
import { sandbox } from '../support/isolate';
import { describeFolder, lines, makeRepo } from '../support/repo';

const FILE = 'src/price.ts';

function shop(init = []) {
  const repo = makeRepo({ [FILE]: lines(), 'other.txt': lines(), '.gitignore': '.env\n' }, { init });
  return { repo, mine: repo.worktree('mine') };
}

async function others(at, file = FILE) {
  const { files } = await call(at, 'check', { files: [file] });
  return Object.fromEntries(files[0].others.map((other) => [other.label, other]));
}

test.each([[[]], [['--object-format=sha256']]])(
  'names the row, the lines and the clash, and changes nothing %j',
  async (init) => {
    const { repo, mine } = shop(init);
    mine.write({ [FILE]: `new\nnew\n${lines({ 10: 'mine' })}` });
    repo.worktree('clash').commit({ [FILE]: lines({ 10: 'theirs', 20: 'a', 21: 'b' }) });
    repo.worktree('beside').write({ [FILE]: lines({ 25: 'edit' }) });
    repo.worktree('gone').write({ [FILE]: null });
    repo.worktree('elsewhere').commit({ 'other.txt': 'x\n' });
    const before = [repo.path, `${repo.path}-wt`].map(describeFolder);

    const found = await others(mine);
    expect(Object.keys(found)).toEqual(['clash', 'gone', 'beside']);
    expect(found).toMatchObject({
      clash: {
        committed: true,
        uncommitted: false,
        lines: [
          { start: 10, end: 10 },
          { start: 20, end: 21 },
        ],
        conflicts: true,
        conflict_lines: [{ start: 12, end: 12 }],
      },
      beside: { committed: false, uncommitted: true, lines: [{ start: 25, end: 25 }], conflicts: false },
      gone: { deleted: true, conflicts: true },
    });
    expect([repo.path, `${repo.path}-wt`].map(describeFolder)).toEqual(before);
  },
);

test('landed work does not count, even after the trunk rewrote it, but edits on top of it do', async () => {
  const { repo, mine } = shop();
  const landed = repo.worktree('landed');
  landed.commit({ [FILE]: lines({ 5: 'landed' }) });
  repo.squash('landed');
  repo.commit({ [FILE]: lines({ 5: 'rewritten' }) });
  mine.git('merge', '-q', 'main');
  mine.commit({ [FILE]: lines({ 5: 'mine' }) });
  expect(await others(mine)).toEqual({});
  landed.write({ [FILE]: lines({ 5: 'landed', 20: 'more' }) });
  expect(await others(mine)).toMatchObject({
    landed: { committed: false, uncommitted: true, lines: [{ start: 20, end: 20 }], conflicts: false },
  });
});

test('a file whose change was picked is clear, and so is work that only a landing branch has', async () => {
  const { repo, mine } = shop();
  const partial = repo.worktree('partial');
  const picked = partial.commit({ [FILE]: lines({ 5: 'picked' }) });
  partial.commit({ 'other.txt': 'x\n' });
  repo.commit({ 'news.txt': 'x\n' });
  repo.git('cherry-pick', picked);
  repo.worktree('develop').commit({ [FILE]: lines({ 5: 'picked', 15: 'develop' }) });
  repo.worktree('feature', { from: 'develop' }).commit({ 'feature.txt': 'x\n' });
  expect(await others(mine)).toEqual({});
  expect(Object.keys(await others(mine, 'other.txt'))).toEqual(['partial']);
});

test("a clash with the trunk or in another file is not this file's conflict", async () => {
  const { repo, mine } = shop();
  repo.worktree('old').commit({ [FILE]: lines({ 3: 'old' }), 'other.txt': 'old\n' });
  repo.commit({ [FILE]: lines({ 3: 'trunk' }) });
  mine.git('merge', '-q', 'main');
  mine.commit({ [FILE]: lines({ 3: 'trunk', 20: 'mine' }), 'other.txt': 'mine\n' });
  expect((await others(mine)).old.conflicts).toBe(false);
  expect((await others(mine, 'other.txt')).old.conflicts).toBe(true);
});

test('a stack shares the changes of its base', async () => {
  const { repo, mine } = shop();
  repo.worktree('base').commit({ [FILE]: lines({ 5: 'base' }) });
  mine.git('merge', '-q', 'base');
  mine.commit({ [FILE]: lines({ 5: 'on top' }) });
  expect((await others(mine)).base).toMatchObject({ shared: true, conflicts: false });
});

test('new files count, in the primary too, but not noise, ignored files or converted line ends', async () => {
  const { repo, mine } = shop();
  const odd = 'new/*[a] "ü"\n.txt';
  repo.write({ [odd]: 'one\n', '.env': 'x', '.idea/a.xml': 'x', 'new/a.txt': 'x' });
  expect((await others(mine, odd)).main).toMatchObject({ uncommitted: true, conflicts: false });
  mine.write({ [odd]: 'two\n' });
  expect((await others(mine, odd)).main.conflicts).toBe(true);
  repo.git('config', 'core.autocrlf', 'true');
  repo.worktree('crlf');
  const report = await call(mine, 'check', { files: ['.env', '.idea/a.xml', 'new/*', FILE] });
  expect([report.outcome, report.findings]).toEqual(['clear', []]);
});

test('finds the file from a subfolder and through a link, and names the agent', async () => {
  const { repo, mine } = shop();
  repo.worktree('busy').write({ [FILE]: 'x\n', '.ai/local/state/current.yaml': 'id: t-1\noutcome: active\n' });
  symlinkSync(FILE, join(mine.path, 'link'));
  expect((await others({ path: join(mine.path, 'src') }, 'price.ts')).busy.session).toMatchObject({ agent: 'task' });
  expect(Object.keys(await others(mine, 'link'))).toEqual(['busy']);
});

test('exits 0, 1, 2 or 3', () => {
  const { repo, mine } = shop();
  const exit = (at, ...files) => agentwt(at, ['check', ...files]).code;
  const [broken, deleted] = [repo.worktree('broken'), repo.worktree('deleted')];
  repo.write({ 'other.txt': 'x\n' });
  rmSync(deleted.path, { recursive: true });
  expect([exit(mine, FILE), exit(mine, FILE, 'other.txt'), exit(mine, 'other.txt', '--json')]).toEqual([0, 1, 1]);
  expect([exit(mine), exit(mine, 'src'), exit(mine, sandbox() + '/x'), exit(mine, FILE, repo.path + '/x')]).toEqual([
    2, 2, 2, 2,
  ]);
  rmSync(join(broken.path, '.git'));
  expect([exit(mine, FILE), exit(mine, 'other.txt'), exit({ path: sandbox() }, FILE)]).toEqual([3, 1, 3]);
});

test("agrees with git's own merge on random edits", async () => {
  const { repo, mine } = shop();
  const theirs = repo.worktree('theirs');
  const side = fc.record({
    at: fc.array(fc.integer({ min: 1, max: 8 }), { minLength: 1, maxLength: 2 }),
    commit: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(side, side, async (a, b) => {
      for (const [tree, { at, commit }] of [
        [mine, a],
        [theirs, b],
      ]) {
        tree.git('reset', '-q', '--hard', 'main');
        const files = { [FILE]: lines(Object.fromEntries(at.map((line) => [line, tree.path]))) };
        if (commit) tree.commit(files);
        else tree.write(files);
      }
      const merged = repo.tryGit('merge-file', '-p', join(mine.path, FILE), FILE, join(theirs.path, FILE));
      expect((await others(mine)).theirs).toMatchObject({ conflicts: merged === undefined, committed: b.commit });
    }),
    { seed: 9, numRuns: 15 },
  );
});

test('reads a worktree that is in the middle of a merge, and leaves a merge driver its say', async () => {
  const { repo, mine } = shop();
  const stuck = repo.worktree('stuck');
  stuck.commit({ 'other.txt': 'stuck\n' });
  repo.commit({ 'other.txt': 'trunk\n' });
  stuck.tryGit('merge', 'main');
  stuck.write({ [FILE]: lines({ 7: 'stuck' }) });
  mine.write({ [FILE]: lines({ 7: 'mine' }) });
  expect((await others(mine)).stuck).toMatchObject({ conflicts: true, conflict_lines: [{ start: 7, end: 7 }] });
  repo.write({ '.gitattributes': '*.ts merge=union\n' });
  expect((await others(mine)).stuck.conflicts).toBeNull();
});

test.for(['plain', 'index.version=4', 'core.splitIndex=true'])(
  'a change that is only staged, or only of mode, counts: %s',
  async (setting) => {
    const { repo, mine } = shop();
    if (setting !== 'plain') repo.git('config', ...setting.split('='));
    mine.write({ [FILE]: lines({ 10: 'mine' }), 'new.txt': 'mine\n' });
    const staged = repo.worktree('staged').write({ [FILE]: lines({ 10: 'staged' }), 'new.txt': 'staged\n' });
    staged.git('add', '.');
    staged.write({ [FILE]: lines(), 'new.txt': null });
    repo.worktree('dropped').git('rm', '-q', '--cached', FILE);
    chmodSync(join(repo.worktree('mode').path, FILE), 0o755);
    repo.worktree('staged-mode').git('update-index', '--chmod=+x', FILE);
    repo.worktree('untouched');

    const found = await others(mine);
    expect(Object.keys(found)).toEqual(['dropped', 'staged', 'mode', 'staged-mode']);
    expect(found).toMatchObject({
      dropped: { uncommitted: true, deleted: true, conflicts: true },
      staged: { uncommitted: true, lines: [{ start: 10, end: 10 }], conflicts: true },
      mode: { uncommitted: true, lines: [], conflicts: false },
      'staged-mode': { uncommitted: true, lines: [], conflicts: false },
    });
    const added = await others(mine, 'new.txt');
    expect([Object.keys(added), added.staged.conflicts, added.staged.deleted]).toEqual([['staged'], true, undefined]);
    repo.git('config', 'core.fileMode', 'false');
    expect(await others(mine)).not.toHaveProperty('mode');
  },
);
