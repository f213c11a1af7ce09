import { expect, test } from 'vitest';
import { attentionOf } from '../../shared/attention';

const NOW = Date.parse('2026-01-02T12:00:00Z');

const row = (id, fields = {}) => ({ id, label: id, worktree: id, verdicts: null, unsafe_reasons: [], ...fields });
const repository = (name, rows, fields = {}) => ({
  repo: { name, path: `/${name}` },
  trunk: { branch: 'main' },
  diagnostics: [],
  rows,
  ...fields,
});
const waiting = (since, others = []) => ({
  agent: 'claude',
  status: 'waiting',
  waiting_for: 'permission prompt',
  since,
  others,
});
const clash = (other, path) => ({ order: { conflicts_with: [{ row: other, paths: [path], uncommitted: false }] } });
const fault = (code) => ({ diagnostics: [{ code: `worktree.${code}`, message: code, remedy: 'agentwt migrate' }] });
const landed = { verdicts: { state: 'integrated' } };

const fleet = () => [
  repository(
    'shop',
    [
      row('main', fault('primary_on_non_trunk')),
      row('login', landed),
      row('busy', { ...landed, unsafe_reasons: [{ code: 'held' }] }),
      row('stray', fault('path_mismatch')),
      row('scratch', fault('ephemeral')),
      row('blocked', fault('destination_conflict')),
      row('cart', { ...clash('tax', 'price.ts'), session: waiting('2026-01-02T11:55:00Z') }),
      row('tax', clash('cart', 'price.ts')),
      row('old', { order: { conflicts_with: [], trunk_conflict: { paths: ['a.ts'], uncommitted: true } } }),
      row('left', { uncommitted: { standing: 'abandoned', paths: 2, oldest_change: '2025-12-30T00:00:00Z' } }),
      row('fresh', { uncommitted: { standing: 'recent', paths: 1 } }),
    ],
    { train: { components: [['cart', 'tax']] } },
  ),
  repository('api', [row('auth', { session: waiting('2026-01-02T10:00:00Z') })]),
];

test('lists what needs the user across repositories, the most urgent first', () => {
  const { urgent, quiet } = attentionOf(fleet(), [], NOW);
  expect(urgent.map(({ repo, title, detail }) => `${repo.name}: ${title}: ${detail}`)).toEqual([
    'api: Claude waits in auth: permission prompt, for 2h',
    'shop: Claude waits in cart: permission prompt, for 5m',
    'shop: Abandoned work in left: 2 uncommitted files, the oldest changed 3d ago',
    'shop: cart and tax conflict: price.ts',
    'shop: old conflicts with main: a.ts, through uncommitted edits',
    'shop: Something is in the place of blocked: destination_conflict',
  ]);
  expect(quiet.map(({ kind, rows }) => [kind, ...rows])).toEqual([
    ['cleanup', 'login'],
    ['hint', 'stray'],
    ['hint', 'main'],
  ]);
});

test('a conflict among many is titled by their number', () => {
  const ids = ['a', 'b', 'c', 'd', 'e', 'f'];
  const rows = ids.map((id) => row(id, clash(id === 'a' ? 'b' : 'a', 'price.ts')));
  expect(attentionOf([repository('shop', rows, { train: { components: [ids] } })]).urgent).toMatchObject([
    { title: 'Conflicts among 6 worktrees', detail: 'price.ts · a, b and 4 more', rows: ids },
  ]);
});

test('a dismissed item stays away as time passes, and comes back when it changes', () => {
  const keys = attentionOf(fleet(), [], NOW).urgent.map(({ key }) => key);
  expect(attentionOf(fleet(), keys, NOW + 86_400_000)).toMatchObject({ urgent: [], dismissed: { length: 6 } });

  const [shop, api] = fleet();
  api.rows[0].session = waiting('2026-01-02T11:59:00Z');
  Object.assign(shop.rows[7], clash('cart', 'total.ts'));
  expect(attentionOf([shop, api], keys, NOW).urgent.map(({ rows }) => rows)).toEqual([['auth'], ['cart', 'tax']]);
});

test('each waiting session of a row is an item of its own', () => {
  const session = waiting('2026-01-02T10:00:00Z', [waiting('2026-01-02T11:00:00Z'), { status: 'busy' }]);
  const { urgent } = attentionOf([repository('shop', [row('cart', { session })])]);
  expect(new Set(urgent.map(({ key }) => key)).size).toBe(2);
});
