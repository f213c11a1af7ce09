import { expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../../../main/hosts/http/serve';
import { createHttpTransport } from '../../../renderer/transport/http';
import { makeRepo } from '../../support/repo';

async function connect(cwd: string) {
  const server = await startServer({ cwd, port: 0 });
  const transport = createHttpTransport(server.origin, server.token);
  const events = [];
  const unsubscribe = transport.subscribe((event) => events.push(event));
  onTestFinished(() => (unsubscribe(), server.close()));
  await vi.waitUntil(() => events.length > 0, 10_000);
  const names = async () => (await transport.call('fleet', {}, 'fleet')).value.repositories.map(({ name }) => name);
  return { server, transport, events, names };
}

test('a browser sees the started-in repository, and adds and forgets others', async () => {
  const [shop, api] = [makeRepo(), makeRepo(undefined, { name: 'api' })];
  const { transport, events, names } = await connect(shop.path);
  expect(await names()).toEqual(['shop']);
  expect(await transport.call('status', { repo: api.path }, 'a')).toMatchObject({ error: { code: 'not_found' } });

  await transport.call('add_repository', { path: api.path }, 'b');
  expect(await names()).toEqual(['shop', 'api']);
  expect(await transport.call('status', { repo: api.path }, 'c')).toMatchObject({ value: { repo: { name: 'api' } } });
  await vi.waitUntil(() => events.some(({ repository: r }) => r?.name === 'api' && r.phase === 'complete'), 30_000);

  for (const { path } of [shop, api]) expect((await transport.call('forget_repository', { path }, 'd')).ok).toBe(true);
  expect(await names()).toEqual([]);
});

test('a wrong token, an unknown procedure and a stopped server are each explained', async () => {
  const { server, transport, events } = await connect(makeRepo().path);
  const codeOf = async (through, name) => (await through.call(name, {}, 'a')).error.code;
  expect(await codeOf(createHttpTransport(server.origin, 'stale'), 'fleet')).toBe('unauthorized');
  expect(await codeOf(transport, 'constructor')).toBe('not_found');
  await server.close();
  expect(await codeOf(transport, 'fleet')).toBe('unreachable');
  await vi.waitUntil(() => events.some(({ type }) => type === 'notice'), 10_000);
});

test('windows that have closed leave room for new ones', async () => {
  const { server } = await connect(makeRepo().path);
  for (let window = 0; window < 80; window++) {
    const headers = { Authorization: `Bearer ${server.token}` };
    const response = await fetch(`${server.origin}/cockpit/events`, { method: 'POST', headers });
    expect(response.status).toBe(200);
    await response.body.cancel();
  }
});

test('an operation reports its work, and the fleet then shows its outcome', async () => {
  const repo = makeRepo();
  repo.worktree('cart');
  const { transport, events, names } = await connect(repo.path);
  await names();
  const input = { repo: repo.path, targets: ['cart'], force: true };
  const { plan } = (await transport.call('remove', input, 'plan')).value;
  await transport.call('remove', { ...input, confirm: [plan.items[0].fingerprint] }, 'act');

  expect(events).toContainEqual(expect.objectContaining({ type: 'work', call: 'act' }));
  const shown = () => events.findLast(({ repository }) => repository)?.repository.document?.rows.map(({ id }) => id);
  await expect.poll(shown, { timeout: 30_000 }).toEqual([repo.path, 'refs/heads/cart']);
});
