import { execFile } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import Ajv from 'ajv/dist/2020';
import * as z from 'zod';
import { expect, onTestFinished, test } from 'vitest';
import { LARGEST_BODY } from '../../../main/hosts/http/guards';
import { inputOf, listRoutes } from '../../../main/hosts/http/routes';
import { startServer } from '../../../main/hosts/http/serve';
import { MOST_REQUESTS, MOST_RUNNING, SharedWork } from '../../../main/hosts/http/shared-work';
import { call } from '../../support/call';
import { sandbox } from '../../support/isolate';
import { makeRepo } from '../../support/repo';

/** A value for each parameter that some route requires. */
const EXAMPLES = { branch: 'cart', files: 'README.md' };

async function serving(cwd: string) {
  const server = await startServer({ cwd, port: 0 });
  onTestFinished(server.close);
  const ask = (path: string, { method = 'GET', headers = {}, body = undefined, token = server.token } = {}) =>
    new Promise((resolve, reject) => {
      const sent = { ...(token && { authorization: `Bearer ${token}` }), ...headers };
      request(server.origin, { path, method, headers: sent, agent: false }, async (response) => {
        const content = await text(response);
        const json = response.headers['content-type']?.includes('json') ? JSON.parse(content) : undefined;
        resolve({ status: response.statusCode, headers: response.headers, content, json, code: json?.error?.code });
      })
        .on('error', reject)
        .end(body);
    });
  return { server, ask };
}

function shop() {
  const repo = makeRepo();
  repo.worktree('cart').write({ 'README.md': 'cart\n' });
  repo.worktree('tax', { path: `${repo.path}-tax` }).commit({ 'README.md': 'tax\n' });
  return repo;
}

test('every route answers, and refuses, as the served OpenAPI document says', async () => {
  const { ask } = await serving(shop().path);
  const api = (await ask('/openapi.json', { token: '' })).json;
  const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(api, 'api');
  expect(Object.keys(api.paths)).toEqual(listRoutes().map(({ path }) => path));

  for (const [path, { get }] of Object.entries(api.paths)) {
    const required = get.parameters.filter((parameter) => parameter.required);
    const url = `${path}?${new URLSearchParams(required.map(({ name }) => [name, EXAMPLES[name]]))}`;
    const replies = [
      await ask(url),
      await ask(`${url}&colour=red`),
      await ask(url, { token: '' }),
      await ask(url, { headers: { origin: 'https://example.invalid' } }),
      await ask(`${url}&repo=${encodeURIComponent(sandbox())}`),
      await ask(url, { method: 'POST' }),
    ];
    expect(replies.map(({ status, code }) => `${path} ${status} ${code}`)).toEqual(
      [
        '200 undefined',
        '400 invalid_input',
        '401 unauthorized',
        '403 forbidden',
        '404 not_found',
        '405 method_not_allowed',
      ].map((reply) => `${path} ${reply}`),
    );
    for (const { status, json } of replies) {
      const declared = get.responses[status];
      const { content } = declared.$ref ? api.components.responses[declared.$ref.split('/').at(-1)] : declared;
      ajv.validate(`api${content['application/json'].schema.$ref}`, json);
      expect(ajv.errors, `${path} ${status}`).toBeNull();
    }
  }
});

test('each call reads git afresh, and takes typed parameters', async () => {
  const repo = shop();
  const { ask } = await serving(repo.path);
  expect((await ask('/api/v1/status?order=false')).json.checkout.dirty.clean).toBe(true);
  repo.write({ 'new.txt': '' });
  expect((await ask('/api/v1/status?order=false')).json.checkout.dirty.clean).toBe(false);
  expect((await ask('/api/v1/worktrees')).json).toEqual(await call(repo, 'topology'));
  for (const query of ['order=no', 'order=true&order=true', '__proto__=1', 'repo=%00']) {
    expect((await ask(`/api/v1/status?${query}`)).code, query).toBe('invalid_input');
  }
  expect((await ask('/api/v1/worktrees/inspect')).code).toBe('invalid_input');
  expect((await ask('/api/v1/worktrees/uncommitted?older_than=soon')).code).toBe('invalid_input');
  expect((await ask('/api/v1/nothing')).code).toBe('not_found');
});

test('numbers and lists are read by their schema', () => {
  const { properties } = z.toJSONSchema(z.object({ top: z.int(), names: z.array(z.string()), name: z.string() }));
  const input = inputOf({ parameters: properties }, new URLSearchParams('top=3&names=1&name=true'));
  expect(input).toEqual({ top: 3, names: ['1'], name: 'true' });
});

test('another repository is served only while it is watched', async () => {
  const repo = shop();
  const [other, nested] = ['other', 'shop/vendor'].map((name) => makeRepo(undefined, { name }));
  const { ask } = await serving(repo.path);
  const about = (folder: string) => ask(`/api/v1/worktrees?repo=${encodeURIComponent(folder)}`);
  expect((await about(`${repo.path}-tax`)).status).toBe(200);
  for (const { path } of [other, nested]) {
    expect((await about(path)).status).toBe(404);
    expect((await ask(`/api/v1/worktrees/status?path=${encodeURIComponent(path)}`)).status).toBeOneOf([400, 404]);
  }
  expect((await ask(`/api/v1/check?files=${encodeURIComponent(`${other.path}/README.md`)}`)).status).toBeOneOf([
    400, 404,
  ]);
  await call(other, 'add_repository', { path: '.' });
  expect((await about(other.worktree('fix').path)).status).toBe(200);
  await call(other, 'forget_repository', { path: '.' });
  expect((await about(other.path)).status).toBe(404);
});

test('a wrong token, another host, another page and an oversized body are refused', async () => {
  const { server, ask } = await serving(shop().path);
  const codeWith = async (headers, path = '/api/v1/worktrees') => (await ask(path, { headers })).code;
  expect(await codeWith({ authorization: 'Bearer wrong' })).toBe('unauthorized');
  expect((await ask(`/api/v1/worktrees?token=${server.token}`, { token: '' })).code).toBe('unauthorized');
  for (const route of ['call', 'cancel', 'events']) {
    expect((await ask(`/cockpit/${route}`, { method: 'POST', token: '' })).code).toBe('unauthorized');
  }
  for (const path of ['/', '/openapi.json', '/api/v1/worktrees']) {
    for (const host of ['example.invalid', '127.0.0.1.example.invalid']) {
      expect(await codeWith({ host }, path)).toBe('forbidden');
    }
    for (const origin of ['null', 'http://127.0.0.1:1']) expect(await codeWith({ origin }, path)).toBe('forbidden');
    expect(await codeWith({ 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'script' }, path)).toBe('forbidden');
  }
  expect(await codeWith({ host: 'localhost:9000', origin: 'http://localhost:9000' })).toBeUndefined();

  expect(await codeWith({ 'content-length': LARGEST_BODY + 1 })).toBe('too_large');
  const streamed = { method: 'POST', headers: { 'transfer-encoding': 'chunked' }, body: ' '.repeat(LARGEST_BODY + 1) };
  expect((await ask('/cockpit/call', streamed)).code).toBe('too_large');
  expect((await ask('/cockpit/call', { method: 'POST', body: '{' })).code).toBe('invalid_input');
});

test('pages need no token, set no cookie, and lead to no other file', async () => {
  const { ask } = await serving(sandbox());
  for (const path of ['/', '/swagger', '/swagger/start.js']) {
    const { status, headers } = await ask(path, { token: '' });
    expect([path, status, headers['set-cookie']]).toEqual([path, 200, undefined]);
    expect(headers['content-security-policy']).toContain("default-src 'none'; script-src 'self';");
  }
  for (const path of ['/../../package.json', '/..%2f..%2fpackage.json', '/swagger/..%2fagentwt.cjs']) {
    expect((await ask(path)).status, path).toBe(404);
  }
  expect((await ask('/api/v1/worktrees')).json.error).toMatchObject({ code: 'not_found', cause: 'not_a_repository' });
});

test('curl reads the token from a private file, which goes with the server', async () => {
  const { server } = await serving(shop().path);
  const curl = ['-s', '--noproxy', '*', '-H', `@${server.headerFile}`, `${server.origin}/api/v1/status`];
  expect(JSON.parse((await promisify(execFile)('curl', curl)).stdout).repo.name).toBe('shop');
  expect(statSync(server.headerFile).mode & 0o077).toBe(0);
  const port = Number(new URL(server.origin).port);
  await expect(startServer({ cwd: sandbox(), port })).rejects.toMatchObject({ code: 'port_unavailable' });
  await server.close();
  expect(existsSync(server.headerFile)).toBe(false);
});

test('work is bounded, shared only before it begins, and refused past the limit', async () => {
  const work = new SharedWork();
  let [begun, release] = [0, undefined];
  const gate = new Promise((resolve) => (release = resolve));
  const ask = (key: string) => work.run(key, async () => [++begun, await gate][0]);
  const turn = () => new Promise(setImmediate);

  const first = ask('same');
  await turn();
  const later = [ask('same'), ask('same')];
  const others = Array.from({ length: MOST_REQUESTS - 3 }, (_, i) => ask(`other ${i}`));
  await expect(ask('one too many')).rejects.toMatchObject({ code: 'busy' });
  await turn();
  expect(begun).toBe(MOST_RUNNING);

  release();
  const [one, two, three] = await Promise.all([first, ...later, ...others]);
  expect([one, two === three, two > one]).toEqual([1, true, true]);
});
