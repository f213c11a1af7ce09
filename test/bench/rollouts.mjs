// What 10,000 Codex rollouts, one of them 2 GB, add to a warm `status`.
// Usage, after `npm run build`: node test/bench/rollouts.mjs [REPOSITORY]. Without one it makes a small repository.
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

const ROLLOUTS = 10_000;
const ROUNDS = 21;
const MOST_EXTRA_MS = 50;
const MOST_EXTRA_MB = 5;
const CLI = join(import.meta.dirname, '../../dist/cli/agentwt.cjs');
const REPORT_MEMORY = `process.on('exit', () => console.error(process.resourceUsage().maxRSS));`;

const root = mkdtempSync(join(tmpdir(), 'agentwt-bench-'));
const repo = resolve(process.argv[2] ?? join(root, 'shop'));
const line = (type, payload, timestamp = new Date()) => `${JSON.stringify({ timestamp, type, payload })}\n`;
const threadId = (n) => `01a07f3c-5b20-7d41-9c6e-${`${n}`.padStart(12, '0')}`;
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

function makeRepository() {
  const git = (...args) => execFileSync('git', ['-c', 'user.name=B', '-c', 'user.email=b@example.invalid', ...args]);
  git('init', '-q', '-b', 'main', repo);
  git('-C', repo, 'commit', '-q', '--allow-empty', '-m', 'Start');
  for (let i = 0; i < 12; i++) git('-C', repo, 'worktree', 'add', '-q', '-b', `b${i}`, `${repo}-wt/b${i}`);
}

/** Every rollout is of this repository and some are of each day, which leaves a reader no shortcut. */
function writeHistory(codexHome, amount, copied) {
  return Array.from({ length: amount }, (_, n) => {
    const date = new Date(Date.now() - (1 + (n % 365)) * 86_400_000);
    const day = date.toISOString().slice(0, 10);
    const file = join(codexHome, 'sessions', ...day.split('-'), `rollout-${day}T10-00-00-${threadId(n)}.jsonl`);
    mkdirSync(dirname(file), { recursive: true });
    const meta = { id: threadId(n), cwd: repo, base_instructions: { text: 'x'.repeat(n === 0 ? 27_000 : 2000) } };
    writeFileSync(file, line('session_meta', meta, date) + line('event_msg', { type: 'task_complete' }, date));
    if (!copied) utimesSync(file, date, date);
    return file;
  });
}

/** The first rollout is resumed before each run, so it is read each time. It changes no folder's time. */
function makeCase(name, amount, bytes, copied = false) {
  const home = join(root, name);
  mkdirSync(home);
  const [resumed] = writeHistory(join(home, '.codex'), amount, copied);
  if (resumed) truncateSync(resumed, bytes);
  const env = { PATH: process.env.PATH, HOME: home, AGENTWT_HOME: join(home, 'data') };
  const run = () => {
    if (resumed) appendFileSync(resumed, `\n${line('event_msg', { type: 'task_started' })}`);
    const start = performance.now();
    const args = ['-r', join(root, 'memory.cjs'), CLI, '-C', repo, 'status', '--json'];
    const { stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8', maxBuffer: Infinity });
    const ms = performance.now() - start;
    const seen = JSON.parse(stdout).rows.some(({ session }) => session?.session_id === threadId(0));
    if (seen !== Boolean(resumed)) throw new Error(`${name}: the resumed rollout was not reported as it should be.`);
    return { ms, mb: Number(stderr.trim().split('\n').at(-1)) / 1024 };
  };
  return { name, run, samples: [] };
}

try {
  if (!process.argv[2]) makeRepository();
  writeFileSync(join(root, 'memory.cjs'), REPORT_MEMORY);
  const cases = [
    makeCase('no rollouts', 0),
    makeCase('10,000, one of 20 MB', ROLLOUTS, 20e6),
    makeCase('10,000, one of 2 GB', ROLLOUTS, 2e9),
    makeCase('10,000, just copied', ROLLOUTS, 20e6, true),
  ];
  for (const { run } of cases) run();
  // In turns, so that a change in the machine's load falls on all alike.
  for (let round = 0; round < ROUNDS; round++) for (const { run, samples } of cases) samples.push(run());
  const [none, small, huge, copied] = cases.map(({ name, samples }) => {
    const [ms, mb] = ['ms', 'mb'].map((key) => median(samples.map((sample) => sample[key])));
    console.log(`${name.padEnd(22)} ${ms.toFixed(0).padStart(5)} ms ${mb.toFixed(1).padStart(7)} MB`);
    return { ms, mb };
  });
  const [extraMs, extraMb] = [Math.max(huge.ms, copied.ms) - none.ms, huge.mb - small.mb];
  console.log(`The rollouts add ${extraMs.toFixed(0)} ms (at most ${MOST_EXTRA_MS}).`);
  console.log(`The size of one adds ${extraMb.toFixed(1)} MB (at most ${MOST_EXTRA_MB}).`);
  process.exitCode = extraMs <= MOST_EXTRA_MS && extraMb <= MOST_EXTRA_MB ? 0 : 1;
} finally {
  rmSync(root, { recursive: true, force: true });
}
