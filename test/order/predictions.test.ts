import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { shellCommand } from '../../shared/text';
import { call, rowOf } from '../support/call';
import { checkOrder } from '../support/order-oracle';
import { installProgram } from '../support/programs';
import { lines, makeRepo } from '../support/repo';

const GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
const conflictsOf = async (repo, label: string) => rowOf(await call(repo, 'status'), label).order!.conflicts_with;
/** A snapshot is remembered only once its files are this old. */
const settle = () => setTimeout(2200);

test('a file saved during a reading that recalled its snapshot does not make the order unknown', async () => {
  const repo = makeRepo({ f: lines() });
  const busy = repo.worktree('busy').write({ f: lines({ 3: 'busy' }), notes: 'first\n' });
  await settle();
  await call(repo, 'status');
  repo.worktree('new').commit({ f: lines({ 3: 'new' }) });
  const save = `echo second > ${shellCommand(`${busy.path}/notes`)}`;
  installProgram('git', `case "$*" in *update-index*) ${save};; esac\nexec ${shellCommand(GIT)} "$@"`);

  expect(await conflictsOf(repo, 'new')).toMatchObject([{ row: busy.path, paths: ['f'] }]);
  expect(busy.read('notes')).toBe('second\n');
});

test('a remembered snapshot follows the line-ending settings', async () => {
  const repo = makeRepo({ f: lines() });
  repo.worktree('crlf').write({ f: lines({ 3: 'crlf' }).replaceAll('\n', '\r\n') });
  repo.worktree('other').commit({ f: lines({ 20: 'other' }) });
  await settle();
  expect(await conflictsOf(repo, 'other')).toHaveLength(1);
  repo.git('config', 'core.autocrlf', 'input');
  expect(await conflictsOf(repo, 'other')).toEqual([]);
});

test("what an unfinished merge of the trunk brings in is not the row's own work", async () => {
  const repo = makeRepo({ f: lines(), g: lines() });
  const merging = repo.worktree('merging');
  merging.commit({ g: lines({ 3: 'merging' }) });
  repo.commit({ f: lines({ 3: 'trunk' }) });
  merging.git('merge', '--no-commit', 'main');
  repo.worktree('after').commit({ f: lines({ 3: 'after' }) });
  repo.worktree('rival').commit({ g: lines({ 3: 'rival' }) });

  expect(await conflictsOf(repo, 'merging')).toMatchObject([{ paths: ['g'], uncommitted: false }]);
});

test("a rename merges with a copy of the trunk's version under the same name", async () => {
  const repo = makeRepo({ g: lines() });
  repo.worktree('renames').commit({ g: null, h: lines() });
  repo.commit({ g: lines({ 3: 'trunk' }) });
  repo.worktree('copies').commit({ h: lines({ 3: 'trunk' }) });

  expect(checkOrder(await call(repo, 'status'))).toMatchObject({ faults: [], pairs: 2 });
});

test('a conflict that only zdiff3 leaves standing is predicted for its users', async () => {
  const repo = makeRepo({ f: '\n'.repeat(7) });
  repo.worktree('x').commit({ f: '\n\n\nc\nc\n\n\nb\nb\n\n' });
  repo.worktree('y').commit({ f: '\n\n\nc\nc\n\n\n\n\n' });
  expect(checkOrder(await call(repo, 'status'))).toMatchObject({ faults: [], conflicts: 0 });

  repo.git('config', '--global', 'merge.conflictStyle', 'zdiff3');
  // Git 2.39 now finds a conflict here, and 2.56 does not.
  expect(checkOrder(await call(repo, 'status'))).toMatchObject({ faults: [], pairs: 2 });
});

test('the clashing lines are the two sides alone, whatever the conflict style', async () => {
  const repo = makeRepo({ f: lines() });
  repo.git('config', 'merge.conflictStyle', 'diff3');
  for (const name of ['x', 'y']) repo.worktree(name).commit({ f: lines({ 3: name }) });

  const { files } = await call(repo, 'conflict', { target: 'x', other: 'y' });
  expect(files).toMatchObject([{ hunks: [{ row: ['x'], other: ['y'] }] }]);
});

test('a row that changes the attributes lands after the rows whose merges they would decide', async () => {
  const repo = makeRepo({ f: lines() });
  const attributes = repo.worktree('a');
  attributes.commit({ '.gitattributes': 'f -merge\n' });
  repo.worktree('b').commit({ f: lines({ 3: 'b' }) });
  repo.worktree('c').commit({ f: lines({ 20: 'c' }) });

  const status = await call(repo, 'status');
  expect(status.train!.steps.at(-1)).toMatchObject({ row: attributes.path, outcome: 'lands' });
  expect(checkOrder(status).faults).toEqual([]);
});

test('a conflict that an attribute makes names its file', async () => {
  const repo = makeRepo({ '.gitattributes': 'f -merge\n', f: lines() });
  repo.worktree('x').commit({ f: lines({ 3: 'x' }) });
  repo.worktree('y').commit({ f: lines({ 20: 'y' }) });

  const { files } = await call(repo, 'conflict', { target: 'x', other: 'y' });
  expect(files).toMatchObject([{ path: 'f', kind: 'binary', hunks: [] }]);
});

test('past the limits of the clashing lines, each file is still named and marked', async () => {
  const repo = makeRepo();
  for (const name of ['x', 'y']) {
    const small = Array.from({ length: 200 }, (_, i) => [`small-${i}`, `${name}\n`]);
    repo.worktree(name).commit({ huge: `${name.repeat(99)}\n`.repeat(45_000), ...Object.fromEntries(small) }, name);
  }

  const { files } = await call(repo, 'conflict', { target: 'x', other: 'y' });
  expect(files).toHaveLength(201);
  expect(files.filter(({ truncated }) => truncated).map(({ path }) => path)).toEqual(['huge', 'small-99']);
});

test('a row that edits a file which the trunk renamed meets a row that spoils the rename', async () => {
  const repo = makeRepo({ old: lines(), unrelated: lines({ 1: 'unrelated' }) });
  repo.worktree('edits-old').commit({ old: lines({ 3: 'edit' }) });
  repo.commit({ old: null, renamed: lines({ 28: 'trunk', 29: 'trunk' }), decoy: 'decoy\n' });
  repo.worktree('edits-decoy').commit({ decoy: lines({ 3: 'decoy' }) });
  repo.worktree('edits-unrelated').commit({ unrelated: lines({ 3: 'other' }) });

  expect(checkOrder(await call(repo, 'status'))).toMatchObject({ faults: [], pairs: 6, conflicts: 1 });
});
