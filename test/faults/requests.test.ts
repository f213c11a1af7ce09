// What callers send and get: the headers of a request, and the pages of an answer.
import fc from 'fast-check';
import { Hono } from 'hono';
import { expect, test } from 'vitest';
import { ownOriginOnly, tokenOnly } from '../../main/hosts/http/guards';
import { refuse } from '../../main/hosts/http/refusals';
import { LARGEST_ANSWER, pageOf } from '../../main/hosts/mcp/page';
import { madeOf, runs } from './fuzz';

test('only a loopback name, the own origin and the exact token get in', async () => {
  const app = new Hono().use(ownOriginOnly, tokenOnly('key')).onError(refuse);
  app.get('/', (context) => context.text(''));
  const hosts = ['localhost', 'localhost:80', '127.0.0.1', '127.0.0.1:80', '[::1]', '[::1]:80'];
  const host = fc.oneof(
    fc.constantFrom(...hosts),
    madeOf('localhost', '127.0.0.1', '[::1]', ':80', '.', '@', 'x', '/'),
  );
  const authorization = fc.oneof(fc.constant('Bearer key'), madeOf('Bearer ', 'key', 'Key', ',', 'x'));
  const suffix = fc.constantFrom(undefined, '', '1', '.x', '/');
  const property = fc.asyncProperty(host, authorization, suffix, async (name, given, added) => {
    const origin = added === undefined ? {} : { origin: `http://${name}${added}` };
    const { status } = await app.request('/', { headers: { host: name, authorization: given, ...origin } });
    expect(status).toBe(!hosts.includes(name) || added ? 403 : given === 'Bearer key' ? 200 : 401);
  });
  await fc.assert(property, runs(150));
});

test('the pages of any answer are small, and bring each entry once', () => {
  const sizes = fc.array(fc.nat(1500), { maxLength: 120, size: 'max' });
  fc.assert(
    fc.property(sizes, sizes, (...lists) => {
      const [a, b] = lists.map((list) => list.map((size, id) => ({ id, text: 'x'.repeat(size) })));
      const pages = [pageOf({ a, inner: { b } })];
      for (let next; (next = pages.at(-1).more?.next_offset);) pages.push(pageOf({ a, inner: { b } }, next));
      expect(Math.max(...pages.map((page) => JSON.stringify(page).length))).toBeLessThanOrEqual(LARGEST_ANSWER);
      const cut = ({ id, text }) => ({ id, text: text.length > 1000 ? `${text.slice(0, 1000)}…` : text });
      expect([pages.flatMap((page) => page.a), pages.flatMap((page) => page.inner.b)]).toEqual([
        a.map(cut),
        b.map(cut),
      ]);
    }),
    runs(10),
  );
});
