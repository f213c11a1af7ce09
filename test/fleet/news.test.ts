import { expect, test } from 'vitest';
import { News } from '../../main/fleet/news';
import { attentionOf } from '../../shared/attention';

const row = (id: string, rest = {}) => ({ id, label: id, verdicts: null, unsafe_reasons: [], ...rest });
const waiting = (since: string) => row('cart', { session: { agent: 'claude', status: 'waiting', since, others: [] } });
const clashing = (...paths: string[]) => row('tax', { order: { trunk_conflict: { paths }, conflicts_with: [] } });

function listen() {
  const news = new News();
  return (rows, { phase = 'complete', minute = 0, watched = true } = {}) => {
    const document = { repo: { name: 'shop', path: '/shop' }, trunk: { branch: 'main' }, diagnostics: [], rows };
    const { urgent } = attentionOf([document]);
    return news
      .among(urgent, watched ? [{ path: '/shop', phase, document }] : [], minute * 60_000)
      .map(({ kind }) => kind);
  };
}

test('what is there at the start is no news, and each new wait is news once', () => {
  const see = listen();
  expect(see([], { phase: 'remembered' })).toEqual([]);
  expect(see([waiting('2027-01-01T10:00:00Z')])).toEqual([]);
  expect(see([waiting('2027-01-01T10:05:00Z')])).toEqual(['waiting']);
  expect(see([waiting('2027-01-01T10:05:00Z')])).toEqual([]);
});

test('a conflict is not news again when it spreads or flickers, only when it returns much later', () => {
  const see = listen();
  see([]);
  expect(see([clashing('a')])).toEqual(['conflict']);
  expect(see([clashing('a', 'b')])).toEqual([]);
  see([]);
  expect(see([clashing('a')], { minute: 1 })).toEqual([]);
  see([], { minute: 2 });
  expect(see([clashing('a')], { minute: 60 })).toEqual(['conflict']);
});

test('a repository that is watched anew starts afresh', () => {
  const see = listen();
  see([]);
  see([], { watched: false });
  expect(see([clashing('a')])).toEqual([]);
});
