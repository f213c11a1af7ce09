import { execFileSync } from 'node:child_process';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { LARGEST_ANSWER } from '../../../main/hosts/mcp/page';
import { procedures } from '../../../shared/procedures';
import { call } from '../../support/call';
import { agentwt, CLI } from '../../support/cli';
import { sandbox } from '../../support/isolate';
import { describeFolder, makeRepo } from '../../support/repo';

const REQUIRED = { branch: 'cart', files: ['README.md'] };

async function connect({ path }) {
  const client = new Client({ name: 'test', version: '1' });
  const faults = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: path, env: process.env }),
  );
  onTestFinished(async () => {
    await client.close();
    expect(faults).toEqual([]);
  });
  const ask = async (name, input = {}) =>
    JSON.parse((await client.callTool({ name, arguments: input })).content[0].text);
  return { client, ask };
}

const requiredOf = ({ inputSchema }) =>
  Object.fromEntries((inputSchema.required ?? []).map((key) => [key, REQUIRED[key]]));

test("the SDK's client lists and calls every tool and reads the resource, which changes nothing", async () => {
  const repo = makeRepo();
  const tree = repo.worktree('cart', { path: `${repo.path}-elsewhere` }).write({ 'new.txt': 'x' });
  const before = [repo, tree].map(({ path }) => describeFolder(path));
  const { client, ask } = await connect(tree);
  const { tools } = await client.listTools();
  const offered = Object.values(procedures).filter(({ mcp }) => mcp);
  expect(tools.map(({ name }) => name)).toEqual(offered.map(({ mcp }) => mcp.tool));
  for (const [i, tool] of tools.entries()) {
    expect(tool).toMatchObject({ name: expect.stringMatching(/^agentwt_/), annotations: { readOnlyHint: true } });
    expect(tool.description).toContain(offered[i].mcp.when);
    (await offered[i].output()).parse(await ask(tool.name, requiredOf(tool)));
    expect((await ask(tool.name, { ...requiredOf(tool), confirm: ['*'] })).error.code).toBe('invalid_input');
  }
  expect((await ask('agentwt_own_status')).row.label).toBe('cart');

  const { resources } = await client.listResources();
  expect(resources.map(({ uri }) => uri)).toEqual(['agentwt://worktrees']);
  const { contents } = await client.readResource(resources[0]);
  expect(JSON.parse(contents[0].text)).toEqual(await ask('agentwt_worktrees'));
  await expect(client.readResource({ uri: 'agentwt://other' })).rejects.toThrow('No resource');
  await expect(ask('remove')).rejects.toThrow('No tool');
  expect([repo, tree].map(({ path }) => describeFolder(path))).toEqual(before);
});

test('answers stay small with 200 rows, and pages bring the rest', async () => {
  const repo = makeRepo();
  const names = Array.from({ length: 200 }, (_, i) => `claude/task-${i}`);
  const script = 'for b; do git worktree add -q -b "$b" "../shop-wt/$b" && echo "$b" > "../shop-wt/$b/${b#*/}"; done';
  execFileSync('sh', ['-c', script, 'sh', ...names.slice(0, 50)], { cwd: repo.path });
  const input = names.slice(50).map((name) => `create refs/heads/${name} HEAD\n`);
  execFileSync('git', ['update-ref', '--stdin'], { cwd: repo.path, input: input.join('') });
  const { client, ask } = await connect(repo);
  for (const tool of (await client.listTools()).tools) {
    const answer = await ask(tool.name, requiredOf(tool));
    expect(answer.error).toBeUndefined();
    expect(JSON.stringify(answer).length).toBeLessThanOrEqual(LARGEST_ANSWER);
  }
  const seen = [];
  for (let offset = 0; offset !== undefined;) {
    const { branches, more } = await ask('agentwt_worktrees', { offset });
    seen.push(...branches.map(({ name }) => name));
    expect(seen.length + (more?.left_out.branches ?? 0)).toBe(201);
    offset = more?.next_offset;
  }
  expect(seen.sort()).toEqual([...names, 'main'].sort());
});

test('answers about another repository only once it is watched', async () => {
  const repo = makeRepo();
  const { client, ask } = await connect({ path: sandbox() });
  expect(await client.callTool({ name: 'agentwt_train' })).toMatchObject({
    isError: true,
    structuredContent: { error: { code: 'not_a_repository' } },
  });
  expect((await ask('agentwt_own_status', { repo: repo.path })).error.code).toBe('not_found');
  await call(repo, 'add_repository', { path: '.' });
  expect((await ask('agentwt_own_status', { repo: repo.path })).row.label).toBe('main');
});

test('nothing but protocol reaches stdout, and it ends with its input', () => {
  const requests = [
    {
      id: 1,
      method: 'initialize',
      params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 't', version: '1' } },
    },
    { id: 2, method: 'tools/call', params: { name: 'agentwt_own_status' } },
  ];
  const input = `not json\n${requests.map((request) => `${JSON.stringify({ jsonrpc: '2.0', ...request })}\n`).join('')}`;
  const { code, stdout } = agentwt(makeRepo(), ['mcp'], { input });
  expect(code).toBe(0);
  const answers = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(answers).toMatchObject([1, 2].map((id) => ({ jsonrpc: '2.0', id, result: {} })));
});
