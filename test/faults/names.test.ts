import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../main/hosts/http/serve';
import { startClaude } from '../support/agents';
import { agentwt, CLI } from '../support/cli';
import { sandbox } from '../support/isolate';
import { Checkout, makeRepo } from '../support/repo';

/** Git allows no space or ASCII control in a branch. */
const BRANCH = '-<b>"\'`>RAN`$(>RAN);&\u009b2J\u202e';
const NAME = '--<img src=x> "\'$(>RAN)\x1b]0;t\x07\u009b2J\u202e\r\nFORGED: line';
const CONTROLS = /[^\P{Cc}\n]|\u202e|^FORGED/mu;

/** Two worktrees that change one file, with odd names wherever a name can go. */
async function oddShop() {
  const repo = makeRepo({ [NAME]: 'base\n' });
  const mine = repo.worktree('mine').write({ [NAME]: 'mine\n' });
  const odd = new Checkout(join(sandbox(), NAME));
  repo.git('worktree', 'add', '-q', '--detach', odd.path);
  odd.git('update-ref', `refs/heads/${BRANCH}`, 'HEAD');
  odd.git('symbolic-ref', 'HEAD', `refs/heads/${BRANCH}`);
  odd.commit({ [NAME]: `${NAME}\n` }, NAME);
  odd.write({ [`${NAME}.new`]: '' });
  const claude = await startClaude(odd.path, { name: NAME, status: 'waiting', waitingFor: NAME });
  return { repo, mine, odd, claude };
}

test('the command line prints them as text, takes them as operands, and runs none', async () => {
  const { repo, mine, odd, claude } = await oddShop();
  const expectText = (args, code = 0) => {
    const run = agentwt(mine, args);
    const output = run.stdout + run.stderr;
    expect([run.code, output], args[0]).toEqual([code, expect.stringContaining('\\u009b2J\\u202e')]);
    expect(output, args[0]).not.toMatch(CONTROLS);
  };
  for (const command of ['status', 'topology', 'uncommitted']) expectText([command]);
  expectText(['check', '--', NAME], 1);
  expectText(['conflict', '--', 'mine', BRANCH]);
  expectText(['where', '--path', odd.path]);
  await claude.stop();

  const [{ remedy }] = agentwt(repo, ['uncommitted', '--json'])
    .json()
    .worktrees.filter(({ path }) => path === odd.path);
  execFileSync('sh', ['-c', remedy], { cwd: sandbox(), stdio: 'pipe' });
  expect(repo.git('for-each-ref', 'refs/heads/rescue')).not.toBe('');

  expectText(['merge', '--yes', '--', BRANCH]);
  expectText(['remove', '--yes', '--force', '--delete-branch', '--', BRANCH]);
  expectText(['archive', 'list']);
  expectText(['log']);
  expectText(['undo', '--yes']);
  expect([repo.read(NAME), odd.git('symbolic-ref', 'HEAD')]).toEqual([`${NAME}\n`, `refs/heads/${BRANCH}`]);
  expect([sandbox(), repo.path, mine.path, odd.path].filter((path) => existsSync(join(path, 'RAN')))).toEqual([]);
});

test('HTTP gives them back whole, as JSON that no browser takes for a page', async () => {
  const { mine, odd } = await oddShop();
  const server = await startServer({ cwd: mine.path, port: 0 });
  onTestFinished(server.close);
  const ask = async (route, query) => {
    const response = await fetch(`${server.origin}/api/v1/${route}?${new URLSearchParams(query)}`, {
      headers: { authorization: `Bearer ${server.token}` },
    });
    expect(response.headers.get('content-type')).toMatch(/^application\/json/);
    expect(response.headers.get('x-content-type-options')).toBe('nosniff');
    return response.json();
  };
  expect((await ask('check', { files: NAME })).files).toMatchObject([{ path: NAME, others: [{ label: BRANCH }] }]);
  const { rows } = await ask('status', { repo: odd.path });
  expect(rows.find(({ id }) => id === odd.path)).toMatchObject({ branch: BRANCH, session: { name: NAME } });
  const refusal = async (route, query) => (await ask(route, query)).error;
  expect(await refusal('status', { [NAME]: '1' })).toMatchObject({ code: 'invalid_input' });
  expect(await refusal(encodeURIComponent(NAME))).toMatchObject({ code: 'not_found' });
  expect(await refusal('status', { repo: `gone${NAME}` })).toMatchObject({ code: 'not_found' });
});

test('MCP gives them back whole, and the hook as one quoted line for each worktree', async () => {
  const { mine, odd } = await oddShop();
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: mine.path, env: process.env }),
  );
  onTestFinished(() => client.close());
  const { content } = await client.callTool({ name: 'agentwt_check', arguments: { files: [NAME] } });
  expect(JSON.parse(content[0].text).files).toMatchObject([{ path: NAME, others: [{ label: BRANCH, row: odd.path }] }]);

  const input = JSON.stringify({ cwd: mine.path, tool_input: { file_path: NAME } });
  const context = agentwt(mine, ['check', '--hook'], { input }).json().hookSpecificOutput.additionalContext;
  expect(context).not.toMatch(CONTROLS);
  const [heading, line, ...rest] = context.split('\n');
  const quoted = (text) => text.match(/"(?:[^"\\]|\\.)*"/g).map((word) => JSON.parse(word));
  expect([quoted(heading), quoted(line).slice(0, 2), rest]).toEqual([[NAME], [BRANCH, odd.path], []]);
});
