import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { sandbox } from '../../support/isolate';
import type { Build } from './builds';
import { timeProcess } from './timing';

function cli(build: Build, cwd: string, args: string[]) {
  return [process.execPath, build.cli, '-C', cwd, '--json', ...args];
}

/** The answer of a build's command line, and what the process cost. */
export async function askCli(build: Build, cwd: string, args: string[]) {
  const output = join(sandbox(), 'answer.json');
  // `check` exits with 1 when it finds something, and a failure says so in its answer.
  const sample = await timeProcess(cli(build, cwd, args), { env: build.env, accept: [0, 1], output });
  const answer = JSON.parse(readFileSync(output, 'utf8'));
  if (answer.error) throw new Error(`agentwt ${args.join(' ')} failed: ${answer.error.message}`);
  return { answer, sample };
}

/** Starts `agentwt serve` on a free loopback port. */
export async function startHttp(build: Build, cwd: string) {
  const [program, ...argv] = cli(build, cwd, ['serve', '--port', '0']);
  const server = spawn(program, argv, { env: { ...process.env, ...build.env }, stdio: ['ignore', 'pipe', 'inherit'] });
  process.once('exit', () => server.kill());
  const [line] = await once(createInterface(server.stdout), 'line');
  const { origin, header_file, error } = JSON.parse(line);
  if (error) throw new Error(error.message);
  const headers = [readFileSync(header_file, 'utf8').trim().split(': ') as [string, string]];
  return {
    async ask(route: string, input: object = {}) {
      const query = Object.entries(input).flatMap(([key, value]) => [value].flat().map((one) => [key, String(one)]));
      const response = await fetch(`${origin}${route}?${new URLSearchParams(query)}`, { headers });
      if (!response.ok) throw new Error(`${route} answered ${response.status}: ${await response.text()}`);
      return response.json();
    },
    stop: () => server.kill() && once(server, 'exit'),
  };
}

export async function startMcp(build: Build, cwd: string) {
  const client = new Client({ name: 'bench', version: '1' });
  const env = { ...process.env, ...build.env } as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [build.cli, 'mcp'], cwd, env }));
  return {
    async ask(name: string, input = {}) {
      const { isError, structuredContent } = await client.callTool({ name, arguments: input }, undefined, {
        timeout: 600_000,
      });
      if (isError) throw new Error(`${name} failed: ${JSON.stringify(structuredContent)}`);
      return structuredContent;
    },
    stop: () => client.close(),
  };
}
