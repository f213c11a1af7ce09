import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CLI } from '../../support/cli';

/** The command line of the built product. */
export function cli(cwd: string, ...args: string[]) {
  return [process.execPath, CLI, '-C', cwd, '--json', ...args];
}

export function askCli(cwd: string, ...args: string[]) {
  const [program, ...argv] = cli(cwd, ...args);
  const { stdout, stderr } = spawnSync(program, argv, { encoding: 'utf8', maxBuffer: Infinity });
  const answer = stdout && JSON.parse(stdout);
  if (!answer || answer.error) throw new Error(`agentwt ${args.join(' ')} failed: ${answer.error?.message ?? stderr}`);
  return answer;
}

/** Starts `agentwt serve` on a free loopback port. */
export async function startHttp(cwd: string) {
  const [program, ...argv] = cli(cwd, 'serve', '--port', '0');
  const server = spawn(program, argv, { stdio: ['ignore', 'pipe', 'inherit'] });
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

export async function startMcp(cwd: string) {
  const client = new Client({ name: 'bench', version: '1' });
  const env = process.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd, env }));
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
