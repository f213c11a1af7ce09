// npm run bench -- REPO: every reading, through each interface, beside the baseline and the installed peers.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { pageOf } from '../../main/hosts/mcp/page';
import { procedures } from '../../shared/procedures';
import { sandbox } from '../support/isolate';
import { baseline } from './support/baseline';
import { makeFleet, makePullRequestRepo, settle } from './support/fleet';
import { gitIn, pullRequestHeads, worktreesOf } from './support/git';
import { askCli, cli, startHttp, startMcp } from './support/hosts';
import { peersOn } from './support/peers';
import { command, type Contender, printTarget, printTimings, task, timeSideBySide } from './support/timing';
import { changersByPath, isDirty, verifyOrder, verifyVerdicts } from './support/verify';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: 'string', default: '12,48' },
    pulls: { type: 'string', default: '200' },
    runs: { type: 'string', default: '5' },
    keep: { type: 'string' },
    out: { type: 'string' },
  },
});
const source = resolve(positionals[0]);
const sizes = values.sizes.split(',').map(Number);
const [pulls, runs] = [Number(values.pulls), Number(values.runs)];
assert(
  [...sizes, pulls, runs - 1].every((n) => Number.isInteger(n) && n >= 0),
  'Sizes, pulls and runs are whole numbers.',
);
const commit = gitIn(source)(['rev-parse', '--short', 'HEAD']);
const folder = join(resolve(values.keep ?? sandbox()), commit);
mkdirSync(folder, { recursive: true });

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}, ${gitIn(source)(['version'])}`;
const results = { commit, machine, runs, tables: [] as object[], targets: [] as object[] };
const target: typeof printTarget = (...args) => results.targets[results.targets.push(printTarget(...args)) - 1];

async function measure(title: string, contenders: Contender[]) {
  const timings = await timeSideBySide(contenders, runs);
  await printTimings(title, timings);
  results.tables.push({ title, timings });
  return Object.fromEntries(timings.map((timing) => [timing.name, timing]));
}

/** Without what the clock changes between two calls. */
const timeless = (answer: unknown) =>
  JSON.parse(JSON.stringify(answer, (key, value) => (/^(age|now$)|_at$/.test(key) ? undefined : value)));

/** Each reading with its input, its command line, and a check of its answer against plain git. */
function readingsOn(repo: string, document) {
  const contested = [...changersByPath(repo, document)].sort(([, a], [, b]) => b.length - a.length);
  const [file, changers] = contested[0];
  const own = document.rows.find(({ id }) => id === changers[0]);
  const paths = (list) => list.map(({ path }) => path).sort();
  const worktrees = worktreesOf(repo).sort();
  const others = (answer) => answer.files[0].others.map(({ row }) => row).sort();
  const readings = [
    ['status', {}, ['status'], (answer) => assert.deepEqual(timeless(answer), timeless(document))],
    ['topology', {}, ['topology'], (answer) => assert.deepEqual(paths(answer.worktrees), worktrees)],
    [
      'inspect',
      { branch: own.branch },
      ['inspect', own.branch],
      (answer) => assert.equal(answer.expected_path, own.id),
    ],
    ['where', {}, ['where'], (answer) => assert.equal(answer.worktree.path, own.id)],
    [
      'uncommitted',
      {},
      ['uncommitted'],
      (answer) => assert.deepEqual(paths(answer.worktrees), worktrees.filter(isDirty)),
    ],
    [
      'check',
      { files: [file] },
      ['check', file],
      (answer) => assert.deepEqual(others(answer), changers.slice(1).sort()),
    ],
    [
      'own_status',
      {},
      undefined,
      (answer) => assert.deepEqual(answer.row.order.train_position, own.order.train_position),
    ],
    ['train', {}, undefined, (answer) => assert.equal(answer.train.steps[0].row, document.train.steps[0].row)],
  ] as const;
  return { cwd: own.id, file, readings };
}

function checkFromCold(cwd: string, file: string): Contender {
  const env = { AGENTWT_HOME: join(sandbox(), 'cold') };
  const prepare = () => rmSync(env.AGENTWT_HOME, { recursive: true, force: true });
  return { ...command('check, cold, command line', cli(cwd, 'check', file), { accept: [0, 1], env }), prepare };
}

async function throughInterfaces(title: string, repo: string, document) {
  const { cwd, file, readings } = readingsOn(repo, document);
  const [http, mcp] = await Promise.all([startHttp(cwd), startMcp(cwd)]);
  try {
    const contenders = [command('baseline floor', baseline('floor', repo))];
    for (const [name, input, args, verify] of readings) {
      const { http: route, mcp: { tool } = {} } = procedures[name];
      const whole = args && askCli(cwd, ...args);
      verify(whole ?? (await mcp.ask(tool)));
      if (args)
        contenders.push(
          command(`${name}, command line`, cli(cwd, ...args), { accept: name === 'check' ? [0, 1] : [0] }),
        );
      if (route) verify(await http.ask(route, input));
      if (route) contenders.push(task(`${name}, HTTP`, () => http.ask(route, input)));
      if (tool && whole) assert.deepEqual(timeless(await mcp.ask(tool, input)), timeless(pageOf(whole)));
      if (tool) contenders.push(task(`${name}, MCP`, () => mcp.ask(tool, input)));
    }
    contenders.push(checkFromCold(cwd, file));
    return await measure(title, contenders);
  } finally {
    await Promise.all([http.stop(), mcp.stop()]);
  }
}

/** A warm status just after one new commit on the trunk, which is then taken back. */
function afterNewCommit(repo: string): Contender {
  const git = gitIn(repo);
  const { name, sample } = command('status, one new commit', cli(repo, 'status'));
  const sampleOnNewCommit = async () => {
    writeFileSync(join(repo, 'bench-news.txt'), `${performance.now()}\n`);
    git(['add', '-f', 'bench-news.txt']);
    git(['commit', '-q', '-m', 'Add news']);
    return sample().finally(() => git(['reset', '-q', '--hard', 'HEAD^']));
  };
  return { name, sample: sampleOnNewCommit };
}

async function onFleet(size: number) {
  const out = join(folder, `fleet-${size}`);
  const repo = existsSync(out) ? join(out, 'repo') : await makeFleet(source, out, size);
  await settle(repo);
  const document = askCli(repo, 'status', '--no-cache');
  console.log(
    `\nFleet of ${size}, checked with plain git:\n  ${verifyVerdicts(repo, document)}\n  ${verifyOrder(repo, document)}`,
  );
  const time = await measure(`Fleet of ${size}: status`, [
    command('status, cold', cli(repo, 'status', '--no-cache')),
    command('status, cold, no order', cli(repo, 'status', '--no-cache', '--no-order')),
    command('status, warm', cli(repo, 'status')),
    afterNewCommit(repo),
    ...(['list', 'pairs', 'floor'] as const).map((kind) => command(`baseline ${kind}`, baseline(kind, repo))),
    ...peersOn(repo, { worktrees: true }),
  ]);
  const warm = await throughInterfaces(`Fleet of ${size}: readings, warm unless marked`, repo, document);
  const ms = (name: string) => time[name].wallMs;
  if (size === 48) {
    target(
      'cold status, as fast as list and pairs',
      (ms('baseline list') + ms('baseline pairs')) / ms('status, cold'),
      { atLeast: 5 },
    );
    target('warm status, as long as the floor', ms('status, warm') / ms('baseline floor'), { atMost: 2 });
    for (const name of ['check, command line', 'check, cold, command line']) {
      target(
        `${name}, on the most contested file, as long as the floor`,
        warm[name].wallMs / warm['baseline floor'].wallMs,
        { atMost: 1.5 },
      );
    }
  }
  return time['status, cold'];
}

async function onPullRequests() {
  const out = join(folder, `pulls-${pulls}`);
  const repo = existsSync(out) ? out : makePullRequestRepo(source, out, pulls);
  const cold = ['status', '--no-order', '--no-cache'];
  console.log(`\n${pulls} pull requests, checked with plain git:\n  ${verifyVerdicts(repo, askCli(repo, ...cold))}`);
  const time = await measure(`${pulls} pull requests: verdicts`, [
    command('cold', cli(repo, ...cold)),
    command('warm', cli(repo, 'status', '--no-order')),
    command('baseline list', baseline('list', repo)),
    ...peersOn(repo, { worktrees: false }),
  ]);
  if (pulls === 200)
    target('verdicts, as fast as list', time['baseline list'].wallMs / time.cold.wallMs, { atLeast: 30 });
}

console.log(
  `${machine}\nHistory at ${commit}. Medians of ${runs}. The baseline replays the peers' git work; it is not those programs.`,
);
const coldBySize = new Map();
for (const size of sizes.filter(Boolean)) coldBySize.set(size, await onFleet(size));
for (const [size, small] of coldBySize) {
  const large = coldBySize.get(size * 10);
  for (const cost of large ? ['wallMs', 'peakMb'] : []) {
    if (small[cost])
      target(`${cost} from ${size} to ${size * 10} worktrees`, large[cost] / small[cost], { atMost: 12 });
  }
}
if (pullRequestHeads(source).size === 0)
  console.log(`\n${source} has no refs/pull/*/head, so no pull requests are judged.`);
else if (pulls > 0) await onPullRequests();
if (values.out) writeFileSync(values.out, `${JSON.stringify(results, null, 2)}\n`);
