import { expect, it } from 'vitest';
import { BLOCK_LINES, blocksOf, clashAsHunk } from '../../renderer/diff/blocks';
import { call } from '../support/call';
import { lines, makeRepo } from '../support/repo';

async function hunksOf(before, after) {
  const repo = makeRepo(before);
  repo.worktree('work').commit(after);
  const { committed } = await call(repo, 'diff', { target: 'work' });
  return committed.files.flatMap(blocksOf).flatMap((block) => (block.kind === 'lines' ? block.hunk : []));
}

it('cuts a long hunk into blocks that keep every line and its number', async () => {
  const hunks = await hunksOf({ 'a.txt': 'first\n' }, { 'a.txt': `first\n${lines({}, 1000)}` });
  expect(hunks.every(({ changes }) => changes.length <= BLOCK_LINES)).toBe(true);
  expect(hunks.flatMap(({ changes }) => changes)).toHaveLength(1001);
  for (const { newStart, changes } of hunks.slice(1)) expect(changes[0].lineNumber).toBe(newStart);
});

it('is not misled by odd names, or by lines that look like a patch', async () => {
  const name = 'a "b"\té.sql';
  const hunks = await hunksOf(
    { [name]: '-- a/old\nkeep\n' },
    { [name]: 'keep\n++ b/new\ndiff --git a/x b/x\n@@ -1 +1 @@' },
  );
  expect(hunks.flatMap(({ changes }) => changes).map(({ type, content }) => `${type} ${content}`)).toEqual([
    'delete -- a/old',
    'normal keep',
    'insert ++ b/new',
    'insert diff --git a/x b/x',
    'insert @@ -1 +1 @@',
  ]);
});

it("sets a conflict's two sides beside each other, each at its own line", () => {
  const { changes } = clashAsHunk({
    line: 5,
    other_line: 9,
    before: ['b'],
    row: ['r1', 'r2'],
    other: ['o1'],
    after: ['a'],
  });
  expect(changes.map(({ content }) => content)).toEqual(['b', 'r1', 'o1', 'r2', 'a']);
  expect(changes.filter(({ type }) => type === 'delete').map(({ lineNumber }) => lineNumber)).toEqual([5, 6]);
  expect(changes.find(({ type }) => type === 'insert').lineNumber).toBe(9);
});
