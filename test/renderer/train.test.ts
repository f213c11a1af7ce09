import { expect, it } from 'vitest';
import { collisionsOf, firstConflict, matrixOf, stopsOf } from '../../renderer/train/model';

const against = (row: string, uncommitted = false) => ({ row, paths: ['a.ts'], kinds: ['contents'], uncommitted });
const rowWith = (id: string, order = {}) => ({ id, label: id, order: order && { conflicts_with: [], ...order } });

it('hangs each blocked row at the stop that keeps it off the train', () => {
  const steps = [
    { row: 'a', outcome: 'lands' },
    { row: 'b', outcome: 'blocked', blocked_by: 'a' },
    { row: 'stacked on b', outcome: 'blocked', blocked_by: 'b' },
    { row: 'c', outcome: 'lands' },
    { row: 'stale', outcome: 'blocked' },
    { row: 'loop', outcome: 'blocked', blocked_by: 'loop' },
  ];
  expect(stopsOf({ steps }).map(({ step, blocks }) => [step?.row, blocks.map(({ row }) => row)])).toEqual([
    [undefined, ['stale', 'loop']],
    ['a', ['b', 'stacked on b']],
    ['c', []],
  ]);
});

it('draws each pair once, below the diagonal, as its graver side has it', () => {
  const lines = matrixOf([
    rowWith('hub', { conflicts_with: [against('a', true), against('b', true)] }),
    rowWith('b', { conflicts_with: [against('hub')], undetermined: [{ row: 'a', paths: [], cause: 'submodule' }] }),
    rowWith('a'),
  ]);
  const cells = lines.flatMap(({ row, cells }, index) => {
    expect(cells.every(({ column }) => column < index)).toBe(true);
    return cells.map(({ column, kind }) => `${[row.id, lines[column].row.id].sort()} ${kind}`);
  });
  expect(cells.sort()).toEqual(['a,b unknown', 'a,hub uncommitted', 'b,hub committed']);
});

it('never lists a row as clean when a merge of it is unknown', () => {
  const rows = [
    rowWith('clean'),
    rowWith('driver', { undetermined: [{ row: 'its other side', paths: [], cause: 'merge_driver' }] }),
    rowWith('its other side'),
    rowWith('unread', null),
    rowWith('capped', { snapshot: 'partial' }),
    rowWith('stale', { trunk_conflict: against('') }),
  ];
  const { clean, unpredicted, withTrunk } = collisionsOf(rows, { components: [] });
  expect(clean.map(({ id }) => id)).toEqual(['clean']);
  expect(unpredicted.map(({ row }) => row.id)).toEqual(['driver', 'unread', 'capped']);
  expect(withTrunk.map(({ id }) => id)).toEqual(['stale']);
});

it('leads with the conflict that blocks a row', () => {
  const row = rowWith('x', { conflicts_with: [against('a'), against('b')], blocking: { row: 'b' } });
  expect(firstConflict(row).other).toBe('b');
});
