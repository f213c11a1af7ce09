import { execSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { render } from '../../main/hosts/cli/print';
import { view } from '../../main/hosts/cli/views/status';
import { changeSettings } from '../../main/settings/store';
import { branchWarningsOf } from '../../shared/landing-words';
import { call, rowOf } from '../support/call';
import { operate, refusalCodes, succeed } from '../support/operate';
import { shop } from './scenes';

const print = (document: Parameters<typeof view>[0]) => render(view(document), { columns: Infinity, color: false });

test.for(['here', 'elsewhere'])('a branch that was moved from %s is named so, and its remedy works', async (where) => {
  const { repo, cart } = shop(undefined, { diverge: false });
  const from = repo.head();
  repo.write({ 'mine.ts': 'mine\n' }).git('add', 'mine.ts');
  for (const head of [cart.head(), cart.commit({ 'more.ts': 'more\n' })]) {
    (where === 'here' ? repo : cart).git('update-ref', 'refs/heads/main', head);
  }
  const document = await call(repo, 'status');
  const row = rowOf(document, 'main');
  expect([row.moved_under, document.train?.steps]).toEqual([{ from, edited: 1 }, []]);
  expect(await print(document)).toContain('branch moved under it');

  execSync(branchWarningsOf(row)[0].remedy);
  expect(repo.git('status', '-s')).toBe('A  mine.ts');
  expect(rowOf(await call(repo, 'status'), 'main').moved_under).toBeUndefined();
});

test('the remedy overwrites no ignored file', async () => {
  const { repo, cart } = shop(undefined, { diverge: false });
  repo.git('update-ref', 'refs/heads/main', cart.commit({ 'local.key': 'theirs\n' }));
  repo.write({ '.git/info/exclude': 'local.key\n', 'local.key': 'mine\n' });
  const [{ remedy }] = branchWarningsOf(rowOf(await call(repo, 'status'), 'main'));

  expect(() => execSync(remedy, { stdio: 'pipe' })).toThrow('would be overwritten');
  expect([repo.read('local.key'), repo.git('status', '-s')]).toEqual(['mine\n', '']);
});

test('a linked worktree is noticed too, but not a soft reset', async () => {
  const { repo, cart } = shop();
  const from = cart.head();
  cart.git('reset', '-q', '--soft', 'HEAD^');
  expect(rowOf(await call(repo, 'status'), 'cart').moved_under).toBeUndefined();
  cart.git('reset', '-q', '--soft', from);
  repo.git('update-ref', 'refs/heads/cart', 'main');
  expect(rowOf(await call(repo, 'status'), 'cart').moved_under).toEqual({ from, edited: 0 });
});

test('a queued branch gives one warning, and nothing else changes', async () => {
  const { repo } = shop();
  await changeSettings(() => ({ queued_branches: ['main'] }));
  const document = await call(repo, 'status');
  expect(document.rows.map((row) => row.holds_queued_branch)).toEqual(['main', undefined]);
  expect((await print(document)).match(/switch --detach/g)).toHaveLength(1);
  await succeed(repo, 'merge', { target: 'cart' });
});

test('the move is a reason of its own, and only real edits count as uncommitted', async () => {
  const { repo, cart } = shop();
  const from = cart.head();
  repo.git('update-ref', 'refs/heads/cart', 'main');
  expect(refusalCodes(await operate(repo, 'remove', { targets: ['cart'] }))).toEqual(['moved_under']);

  cart.write({ 'staged.ts': 'one\n' }).git('add', 'staged.ts');
  cart.write({ 'staged.ts': 'two\n', 'new.ts': 'new\n', '.DS_Store': '' });
  expect(rowOf(await call(repo, 'status'), 'cart').unsafe_reasons).toEqual([
    { code: 'moved_under', message: expect.stringContaining(from.slice(0, 7)) },
    { code: 'uncommitted', message: 'It has 2 uncommitted files.' },
  ]);
});
