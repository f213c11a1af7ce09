import { expect, test } from 'vitest';
import { registerClaude, startClaude, startProcess } from '../support/agents';
import { succeed } from '../support/operate';
import { lines } from '../support/repo';
import { expectNoChange, fallBehind, parentsOf, shop, stateOf } from './scenes';

const CART = { target: 'cart' };

test('merges the trunk in, though a shell is open there and the trunk’s checkout is dirty', async () => {
  const { repo, cart } = shop();
  await startProcess(cart.path);
  repo.write({ 'tax.ts': 'edited\n' });
  const [before, head] = [stateOf(cart), cart.head()];
  await succeed(repo, 'sync', CART);
  expect([parentsOf(cart), cart.read('tax.ts')]).toEqual([[head, repo.head()], 'tax\n']);
  expect(cart.git('log', '-1', '--format=%s')).toBe("Merge branch 'main' into cart");
  await succeed(repo, 'undo');
  expect(stateOf(cart)).toEqual(before);
});

test('takes the branch that the row started from', async () => {
  const { repo } = shop();
  const develop = repo.worktree('develop');
  develop.commit({ 'one.ts': '1\n' });
  const topic = repo.worktree('claude/topic', { from: 'develop' });
  develop.commit({ 'two.ts': '2\n' });
  await succeed(repo, 'sync', { target: topic.path });
  expect(topic.head()).toBe(develop.head());
});

test('takes the upstream of a trunk that is behind, and leaves the trunk alone', async () => {
  const { repo, cart } = shop();
  const [trunk, upstream] = [repo.head(), fallBehind(repo)];
  cart.git('branch', '-u', 'origin/main');
  await succeed(repo, 'sync', CART);
  expect([parentsOf(cart)[1], repo.head()]).toEqual([upstream, trunk]);
  await succeed(repo, 'undo');
});

test('refuses a conflict and uncommitted edits, and stashes nothing', async () => {
  const { repo, cart } = shop({ 'price.ts': lines({ 1: 'cart' }) });
  repo.commit({ 'price.ts': lines({ 1: 'main' }) });
  cart.write({ '.gitignore': 'edited\n' });
  expect((await expectNoChange(repo, 'sync', CART, cart)).codes).toEqual(['dirty', 'conflict']);
});

test('refuses under a live agent, unless that is the caller', async () => {
  const { repo, cart } = shop();
  const agent = await startClaude(cart.path);
  expect((await expectNoChange(repo, 'sync', CART, cart)).codes).toEqual(['live_agent']);
  await agent.stop();
  registerClaude(process.ppid, cart.path, { status: 'busy' });
  await succeed(cart, 'sync', { target: '.' });
  expect(cart.read('tax.ts')).toBe('tax\n');
});
