import { describe, expect, it } from 'vitest';
import { extendedTo, NO_SELECTION, only, stepFrom, toggled } from '../../renderer/worktrees/selection';
import { branchPrefixes, DEFAULT_VIEW, readView, tableLines } from '../../renderer/worktrees/view';
import { call } from '../support/call';
import { makeRepo } from '../support/repo';

async function shopRows() {
  const repo = makeRepo();
  repo.worktree('claude/task-10').commit({ a: '1' }, 'Add the basket');
  repo.worktree('claude/task-9').write({ b: '1', c: '1' });
  repo.worktree('fix/tax').write({ d: '1' }).commit({ e: '1' });
  repo.squash('fix/tax');
  repo.git('worktree', 'add', '-q', '--detach', `${repo.path}-pool`);
  repo.git('branch', 'archive/old');
  return (await call(repo, 'status')).rows;
}

const labels = (rows, view = {}) =>
  tableLines(rows, { ...DEFAULT_VIEW, ...view }).map((line) =>
    'row' in line ? line.row.label.replace(/^detached.*/, 'detached') : line.branches,
  );

describe('the table', () => {
  it('hides nothing by default, and keeps its order while the verdicts fill in', async () => {
    const rows = await shopRows();
    const expected = ['main', 'claude/task-9', 'claude/task-10', 'detached', 'fix/tax', 1, 'archive/old'];
    expect(labels(rows)).toEqual(expected);
    expect(labels(rows.map((row) => ({ ...row, verdicts: null, dirty: null })).reverse())).toEqual(expected);
    expect(labels(rows, { folded: true })).toEqual(expected.slice(0, -1));
  });

  it('filters by words, scope and prefix, and a prefix keeps detached worktrees', async () => {
    const rows = await shopRows();
    expect(labels(rows, { text: ' BASKET claude' })).toEqual(['claude/task-10']);
    expect(labels(rows, { text: 'squashed' })).toEqual(['fix/tax']);
    expect(labels(rows, { scope: 'landed' })).toEqual(['fix/tax']);
    expect(labels(rows, { scope: 'edited' })).toEqual(['claude/task-9']);
    expect(labels(rows, { prefix: 'claude/' })).toEqual(['claude/task-9', 'claude/task-10', 'detached']);
    expect(branchPrefixes(rows, []).map(({ prefix }) => prefix)).toEqual(['claude/', 'archive/', 'fix/']);
  });

  it('does not take a branch that was moved under its checkout for an edit', async () => {
    const repo = makeRepo();
    const idle = repo.worktree('idle');
    repo.commit({ a: '1' });
    repo.git('update-ref', 'refs/heads/idle', 'main');
    const edited = async () => labels((await call(repo, 'status')).rows, { scope: 'edited' });
    expect(idle.git('status', '--short')).toContain('D  a');
    expect(await edited()).toEqual([]);
    idle.write({ b: '1' });
    expect(await edited()).toEqual(['idle']);
  });

  it('puts rows without a value last in both directions', async () => {
    const rows = await shopRows();
    expect(labels(rows, { sort: 'edits' })[0]).toBe('claude/task-9');
    expect(labels(rows, { sort: 'edits', reversed: true })[0]).toBe('claude/task-9');
    expect(labels(rows, { sort: 'verdict' })[0]).toBe('fix/tax');
    expect(labels(rows, { sort: 'verdict', reversed: true })[0]).toBe('main');
  });

  it.each([undefined, null, 7, 'name', [], { sort: 'constructor' }, { text: 3, scope: 'gone' }])(
    'falls back to the default view for %j',
    (stored) => expect(readView(stored)).toEqual(DEFAULT_VIEW),
  );

  it('keeps a sound remembered view', () => {
    expect(readView({ sort: 'age', text: 'tax' })).toEqual({ ...DEFAULT_VIEW, sort: 'age', text: 'tax' });
  });
});

describe('the selection', () => {
  const order = ['a', 'b', 'c', 'd'];

  it('extends from its anchor in either direction', () => {
    const down = extendedTo(only('b'), 'd', order);
    expect([...down.ids]).toEqual(['b', 'c', 'd']);
    expect([...extendedTo(down, 'a', order).ids]).toEqual(['a', 'b']);
    expect([...extendedTo(only('gone'), 'c', order).ids]).toEqual(['c']);
  });

  it('toggles single rows', () => {
    expect([...toggled(toggled(only('a'), 'c'), 'a').ids]).toEqual(['c']);
  });

  it('steps no further than the ends', () => {
    expect(stepFrom(NO_SELECTION, 1, order)).toBe('a');
    expect(stepFrom(only('a'), -1, order)).toBe('a');
    expect(stepFrom(only('b'), Infinity, order)).toBe('d');
    expect(stepFrom(NO_SELECTION, 1, [])).toBeUndefined();
  });
});
