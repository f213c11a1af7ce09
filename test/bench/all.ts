// npm run bench -- REPO: every feature through each interface, beside plain git and the installed peers.
//   --sizes 12,48      the fleets to build from REPO's history
//   --pulls 200        how many pull requests to judge
//   --runs 5           or one count for each size, as in 5,3,1
//   --parts LIST       of status, readings, screens, operations, pulls
//   --interfaces LIST  of cli, window, http, mcp: for the readings and the operations
//   --before DIR       another built checkout, to time side by side with this one
//   --keep DIR         build the inputs there, or reuse them; with --build-only, do no more
//   --out FILE.json    every figure, written after each part
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ABSENT } from '../e2e/launch';
import { sandbox } from '../support/isolate';
import { timeOperations } from './parts/operations';
import { timePulls } from './parts/pulls';
import { timeReadings } from './parts/readings';
import { timeScreens } from './parts/screens';
import { timeStatus } from './parts/status';
import { buildsToTime } from './support/builds';
import { checkFleet } from './support/checked-fleet';
import { makeFleet, makePullRequestRepo, settle } from './support/fleet';
import { FleetGuard } from './support/fleet-guard';
import { gitIn, pullRequestHeads } from './support/git';
import { markdownTable, printTargets } from './support/report';
import { printTimings } from './support/timing';
import { type Figure, INTERFACES, type Via } from './support/trials';

// Operations come last, as they leave files that git must look at again.
const FLEET_PARTS = { status: timeStatus, readings: timeReadings, screens: timeScreens, operations: timeOperations };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: 'string', default: '12,48' },
    pulls: { type: 'string', default: '200' },
    runs: { type: 'string', default: '5' },
    parts: { type: 'string' },
    interfaces: { type: 'string' },
    before: { type: 'string' },
    keep: { type: 'string' },
    'build-only': { type: 'boolean' },
    out: { type: 'string' },
  },
});

function counts(option: 'sizes' | 'pulls' | 'runs') {
  const numbers = values[option].split(',').map(Number);
  assert(
    numbers.every((n) => Number.isInteger(n) && n > 0),
    `--${option} takes whole numbers above 0.`,
  );
  return numbers;
}

function chosen<Name extends string>(option: 'parts' | 'interfaces', known: Name[]) {
  const names = (values[option]?.split(',') ?? known) as Name[];
  assert(
    names.every((name) => known.includes(name)),
    `--${option} takes some of ${known.join(',')}.`,
  );
  return names;
}

const source = resolve(positionals[0]);
const [sizes, [pulls], runs] = [counts('sizes'), counts('pulls'), counts('runs')];
const canRun = (name: string) => !ABSENT.desktop || !['screens', 'window'].includes(name);
const parts = chosen('parts', [...Object.keys(FLEET_PARTS), 'pulls']).filter(canRun);
const interfaces = chosen<Via>('interfaces', ['cli', 'window', 'http', 'mcp']).filter(canRun);
const builds = buildsToTime(values.before);
assert([1, sizes.length].includes(runs.length), '--runs takes one count, or one for each size.');
assert(values.keep || !values['build-only'], '--build-only needs --keep.');

const commit = gitIn(source)(['rev-parse', '--short', 'HEAD']);
const folder = join(resolve(values.keep ?? sandbox()), commit);
mkdirSync(folder, { recursive: true });
const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}, ${gitIn(source)(['version'])}`;
const figures: Figure[] = [];

async function fleetOf(size: number) {
  const out = join(folder, `fleet-${size}`);
  if (!existsSync(out)) return makeFleet(source, out, size);
  const repo = join(out, 'repo');
  await new FleetGuard(repo).release();
  await settle(repo);
  return repo;
}

async function record(title: string, time: () => Promise<Figure[]>, size?: number) {
  const started = Date.now();
  const taken = await time();
  if (taken.length === 0) return;
  const lines = taken.map((figure) => ({
    ...figure,
    name: [figure.name, INTERFACES[figure.via], figure.side].filter(Boolean).join(' · '),
  }));
  await printTimings(`${title} (${Math.round((Date.now() - started) / 1000)} s)`, lines);
  figures.push(...taken.map((figure) => ({ ...figure, size })));
  if (values.out) writeFileSync(values.out, `${JSON.stringify({ commit, machine, sizes, runs, figures }, null, 2)}\n`);
}

if (!values['build-only']) {
  console.log(`${machine}\nHistory at ${commit}. Medians of ${runs.join(', ')}.`);
  console.log("The baseline replays the peers' git work; it is not those programs.");
  if (ABSENT.desktop) console.log(`The window is left out. ${ABSENT.desktop}`);
}

const fleetParts = Object.entries(FLEET_PARTS).filter(([part]) => parts.includes(part));
for (const [i, size] of fleetParts.length > 0 ? sizes.entries() : []) {
  const repo = await fleetOf(size);
  if (values['build-only']) continue;
  const fleet = { ...(await checkFleet(repo, size, builds)), interfaces, runs: runs[i] ?? runs[0] };
  for (const [part, time] of fleetParts) await record(`Fleet of ${size}: ${part}`, () => time(fleet), size);
}

if (parts.includes('pulls')) {
  const repo = join(folder, `pulls-${pulls}`);
  const count = Math.min(pulls, pullRequestHeads(source).size);
  if (count === 0) console.log(`\n${source} has no refs/pull/*/head, so no pull requests are judged.`);
  else {
    if (!existsSync(repo)) makePullRequestRepo(source, repo, count);
    if (!values['build-only']) await record(`${count} pull requests`, () => timePulls(repo, count, builds, runs[0]));
  }
}

if (values['build-only']) console.log(`The inputs are in ${folder}`);
else {
  printTargets(figures);
  console.log(`\n${markdownTable(figures)}`);
}
