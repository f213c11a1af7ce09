import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { procedures } from '../../shared/procedures';
import { call } from '../support/call';
import { agentwt, CLI } from '../support/cli';
import { sandbox } from '../support/isolate';
import { installProgram } from '../support/programs';
import { Checkout, makeRepo } from '../support/repo';

const ROOT = join(import.meta.dirname, '../..');
const SLOW = { timeout: 300_000 };
const FENCED = /^```[^]*?^```/gm;
const pages = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith('.md'))
  .map((name) => ({ name, text: readFileSync(join(ROOT, name), 'utf8') }));

function anchorsOf(file: string) {
  const headings = readFileSync(file, 'utf8')
    .replace(FENCED, '')
    .matchAll(/^#+ (.*)/gm);
  return [...headings].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('every relative link leads to a file, and to its heading', () => {
  const links = pages.flatMap(({ name, text }) =>
    [...text.replace(FENCED, '').matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
      name,
      file: join(ROOT, path ? join(dirname(name), path) : name),
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(20);
  const broken = links.filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)));
  expect(broken).toEqual([]);
});

/** Each `agentwt …` that starts a line of a code block or a piece of inline code. */
function commandsIn(text: string) {
  const inBlocks = (text.match(FENCED) ?? []).flatMap((block) => block.match(/(?<=^(\$ )?)agentwt .*/gm) ?? []);
  const inline = text.replace(FENCED, '').match(/(?<=`)agentwt [^`]*/g) ?? [];
  return { inBlocks: inBlocks.map((line) => line.replace(/\s+#.*/, '')), inline };
}

/** What stands in the demo for the capitals of a synopsis. Any other word in capitals names nothing. */
const OPERANDS = { COMMAND: 'status', TARGET: 'claude/cart', BRANCH: 'main', PATH: '.', DIR: '.', N: '0' };

/** The words after `agentwt`, with every optional part, and the first of each choice. */
function argumentsOf(command: string) {
  const words = command
    .replace(/[[\]…]|\\?\|\S+/g, '')
    .split(/\s+/)
    .slice(1);
  return words.map((word) => OPERANDS[word] ?? word);
}

function isOperation(args: string[]) {
  const isCalled = ({ cli, effect }) => effect === 'operation' && `${args.join(' ')} `.startsWith(`${cli?.command} `);
  return Object.values(procedures).some(isCalled);
}

/** The demo, with the two branches that the examples name. */
async function demo() {
  await call({ path: sandbox() }, 'demo', { dir: 'demo' });
  const shop = new Checkout(join(sandbox(), 'demo/shop'));
  shop.worktree('claude/cart');
  shop.worktree('claude/tax').commit({ 'tax.txt': 'tax\n' });
  return shop;
}

async function expectServing(at, args: string[]) {
  const server = spawn(process.execPath, [CLI, ...args], { cwd: at.path });
  const ended = once(server, 'exit');
  const [output] = await Promise.race([once(server.stdout, 'data'), ended]);
  server.kill();
  await ended;
  expect(String(output)).toContain('is listening');
}

test('the examples in code blocks succeed on the demo, in their order', SLOW, async () => {
  const shop = await demo();
  for (const name of ['api', 'web', 'docs']) makeRepo(undefined, { name });
  installProgram('npm', 'true');
  const examples = pages.flatMap(({ text }) => commandsIn(text).inBlocks);
  expect(examples.length).toBeGreaterThan(10);
  for (const example of examples) {
    const args = argumentsOf(example);
    if (isOperation(args) && !args.includes('--dry-run')) args.push('--yes');
    if (args[0] === 'serve') await expectServing(shop, args);
    else {
      const { code, stdout, stderr } = agentwt(args[0] === 'set' ? { path: sandbox() } : shop, args);
      expect(code, `${example}\n${stdout}${stderr}`).toBe(stdout.includes(': changed in') ? 1 : 0);
    }
  }
});

test('each command that the text names is understood, and answers or refuses on the demo', SLOW, async () => {
  const shop = await demo();
  const named = new Set(pages.flatMap(({ text }) => commandsIn(text).inline));
  expect(named.size).toBeGreaterThan(20);
  for (const command of named) {
    const args = argumentsOf(command);
    if (isOperation(args)) args.push('--dry-run');
    if (args[0] === 'serve') await expectServing(shop, args);
    else {
      const { code, stdout } = agentwt(shop, ['--json', ...args], { input: args.includes('--hook') ? '{}' : '' });
      const { error } = JSON.parse(stdout || '{}');
      // The text may speak of a command by its name alone.
      if (/missing required argument/i.test(error?.message) && /^[a-z ]+$/.test(command)) continue;
      expect(code, `${command}\n${stdout}`).toBeOneOf([0, 1]);
      expect(error?.code, command).not.toBe('internal');
    }
  }
});
