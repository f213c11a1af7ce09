// npm run bench -- live SOURCE… [--repositories 26] [--worktrees 128] [--saves 40] [--idle 60]
//                       [--agents 20] [--churn 600] [--pause 1000] [--keep DIR]
// Measures the built desktop app in real Electron, on Linux. --idle and --churn are seconds, and 0 leaves a part out.
// --keep builds the repositories once. The agents leave their unfinished worktrees in them.
import { deepStrictEqual } from 'node:assert';
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { CHANNELS } from '../../shared/transport';
import {
  ABSENT,
  callFromPage,
  DESKTOP_ARGUMENTS,
  desktopEnvironment,
  ELECTRON,
  launchDesktop,
  startDisplay,
  writeSettings,
} from '../e2e/launch';
import { agentwt } from '../support/cli';
import { sandbox } from '../support/isolate';
import { Checkout } from '../support/repo';
import { makeFleet } from './support/fleet';
import { linesOf, worktreesOf } from './support/git';
import {
  cpuMsOf,
  describeTrend,
  memoryMbOf,
  ownMemoryMbOf,
  printLimit,
  processTree,
  sampleUntil,
} from './support/process-tree';
import { simulateAgents } from './support/simulated-agents';
import { percentile } from './support/timing';

const DEFAULTS = { repositories: 26, worktrees: 128, saves: 40, idle: 60, agents: 20, churn: 600, pause: 1000 };
const { values, positionals: sources } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries([...Object.keys(DEFAULTS), 'keep'].map((name) => [name, { type: 'string' }])),
});
const size = Object.fromEntries(Object.entries(DEFAULTS).map(([name, usual]) => [name, Number(values[name] ?? usual)]));
if (ABSENT.desktop || sources.length === 0) throw new Error(ABSENT.desktop || 'Usage: live SOURCE…');

async function buildRepositories() {
  const repos: string[] = [];
  for (let i = 0; i < size.repositories; i++) {
    const out = join(resolve(values.keep ?? sandbox()), `project-${i}`);
    const worktrees = Math.ceil((size.worktrees - i) / size.repositories);
    repos.push(existsSync(out) ? join(out, 'repo') : await makeFleet(sources[i % sources.length], out, worktrees, 0));
  }
  return repos;
}

/** From before the process starts to the frame with the first screen, and to the one with a repository's table. */
async function timeLaunch(env) {
  const args = ['-r', join(import.meta.dirname, 'support/first-rows.cjs'), ...DESKTOP_ARGUMENTS];
  const started = Date.now();
  const options = { env: desktopEnvironment(env), cwd: process.env.HOME, timeout: 60_000 };
  const { screen, table } = JSON.parse((await promisify(execFile)(ELECTRON, args, options)).stdout);
  return { screen: screen - started, table: table - started };
}

async function repeat<Value>(times: number, work: () => Promise<Value>) {
  const results: Value[] = [];
  while (results.length < times) results.push(await work());
  return results;
}

/** The processes that do the work, by role. */
async function partsOf(app): Promise<[string, number][]> {
  const roles = { Browser: 'main', Tab: 'window', 'node.mojom.NodeService': 'engine', GPU: 'GPU' };
  const metrics = await app.evaluate(({ app }) => app.getAppMetrics());
  return metrics.flatMap(({ type, serviceName, pid }) => {
    const role = roles[type] ?? roles[serviceName];
    return role ? [[role, pid]] : [];
  });
}

/** This time includes Playwright's own attaching. */
async function launch(env, repo: string) {
  const started = Date.now();
  const app = await launchDesktop(env);
  await app.evaluate(() => {
    globalThis.delays = process.getBuiltinModule('perf_hooks').monitorEventLoopDelay({ resolution: 10 });
    delays.enable();
  });
  const page = await app.firstWindow();
  const show = (place) =>
    app.evaluate(
      ({ BrowserWindow }, [channel, event]) => BrowserWindow.getAllWindows()[0].webContents.send(channel, event),
      [CHANNELS.event, { type: 'show', ...place }],
    );
  await page.waitForFunction(() => document.querySelector('nav'));
  await show({ repo });
  await page.waitForFunction(() => document.querySelector('[role=row][aria-selected]'));
  return { app, page, show, pid: app.process().pid, paintedMs: Date.now() - started };
}

/** Waits until every repository is read, and none has been read again for a while. */
async function settled(page) {
  for (let before; ; await sleep(7000)) {
    const { repositories } = JSON.parse(await callFromPage(page, 'fleet')).value;
    const stamps = repositories.map(({ read_at }) => read_at).join();
    const failed = repositories.find(({ error }) => error);
    if (failed) throw new Error(failed.error.message);
    if (stamps === before && repositories.every(({ phase }) => phase === 'complete')) return repositories;
    before = stamps;
  }
}

/** From each save or deletion of the file to the frame in which what `selector` matches has changed. */
async function timeSaves(page, selector: string, file: string) {
  const times: number[] = [];
  for (let i = 0; i < size.saves; i++) {
    await sleep(700);
    await page.evaluate((watched) => {
      const picture = () => [...document.querySelectorAll(watched)].map(({ outerHTML }) => outerHTML).join();
      const before = picture();
      window.shown = new Promise((done, fail) => {
        setTimeout(() => fail(new Error(`${watched} did not change.`)), 30_000);
        new MutationObserver((_changes, observer) => {
          if (picture() === before) return;
          observer.disconnect();
          requestAnimationFrame(() => done(Date.now()));
        }).observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
      });
    }, selector);
    const saved = Date.now();
    if (i % 2 === 0) writeFileSync(file, `save ${i} at ${saved}\n`);
    else rmSync(file);
    times.push((await page.evaluate('window.shown')) - saved);
  }
  rmSync(file, { force: true });
  return times;
}

async function measureSaves({ page, show }, repo: string) {
  const [mine, theirs] = worktreesOf(repo).slice(1);
  const report = (where: string, times: number[], limit: number) =>
    printLimit(
      `a save shows in ${where} (95th percentile ${percentile(times, 0.95)} ms), median`,
      percentile(times, 0.5),
      limit,
      ' ms',
    );
  await show({ repo, row: mine });
  report('its row', await timeSaves(page, '[role=row][aria-selected=true] .cell.edits', join(mine, 'saved.txt')), 300);
  writeFileSync(join(theirs, 'saved.txt'), 'theirs\n');
  await show({ repo, tab: 'train' });
  await settled(page);
  report('the matrix', await timeSaves(page, '.matrix .swatch.uncommitted', join(mine, 'saved.txt')), 500);
  rmSync(join(theirs, 'saved.txt'));
  await show({ repo, tab: 'worktrees' });
}

async function measureIdle({ app, page, pid }, repo: string) {
  const parts = await partsOf(app);
  const cpuOfParts = () => parts.map(([, part]) => processTree(part)[0].cpuMs);
  await settled(page);
  const [home, trace] = [new Checkout(process.env.HOME), join(sandbox(), 'git-trace')];
  const started = () => linesOf(readFileSync(trace, 'utf8')).filter((line) => / start /.test(line)).length;
  writeFileSync(trace, '');
  home.git('config', '--global', 'trace2.normalTarget', trace);
  // The probe's own timer would be most of an idle app's work.
  await app.evaluate(() => delays.disable());
  // The first spell also pays for collecting the garbage of the work before it.
  for (const which of ['first', 'next']) {
    const [before, eachBefore] = [cpuMsOf(pid), cpuOfParts()];
    await sleep(size.idle * 1000);
    const spent = cpuOfParts().map((ms, i) => `${parts[i][0]} ${ms - eachBefore[i]}`);
    printLimit(
      `CPU in the ${which} ${size.idle} idle seconds (${spent.join(', ')} ms)`,
      (cpuMsOf(pid) - before) / size.idle / 10,
      1,
      '% of a core',
    );
  }
  printLimit('git processes meanwhile', started(), 0);

  const counted = started();
  await callFromPage(page, 'topology', { repo });
  if (started() === counted) throw new Error("The trace does not see the app's git.");
  home.git('config', '--global', '--unset', 'trace2.normalTarget');
}

async function measureChurn({ app, page, pid }, repos: string[]) {
  const parts = await partsOf(app);
  const deadline = Date.now() + size.churn * 1000;
  const [{ commands, failures }, samples] = await Promise.all([
    simulateAgents(repos, size.agents, deadline, size.pause),
    sampleUntil(deadline, 2000, () => [memoryMbOf(pid), ...parts.map(([, part]) => ownMemoryMbOf(part))]),
  ]);
  const [memory, ...ofParts] = samples[0].map((_, column) => samples.map((sample) => sample[column]));
  for (const failure of failures.slice(0, 10)) console.log(failure);
  printLimit(`failures among ${commands} git commands of ${size.agents} agents`, failures.length, 0);
  printLimit(`memory of the whole app (${describeTrend(memory)} MB), peak`, Math.max(...memory), 500, ' MB');
  for (const [i, [role]] of parts.entries()) console.log(`          ${role}: ${describeTrend(ofParts[i])} MB`);
  const stale = (await settled(page)).filter(({ path, document }) => {
    try {
      deepStrictEqual(
        JSON.parse(JSON.stringify(document)),
        agentwt({ path }, ['status', '--json', '--no-cache']).json(),
      );
      return false;
    } catch (error) {
      console.log(`${path}: ${error.message}`);
      return true;
    }
  });
  printLimit('repositories whose last picture differs from a cold status', stale.length, 0);
}

/** Reads the longest hold so far, and starts a new probe: one that was paused would count the pause. */
function takeLongestHoldMs({ app }) {
  return app.evaluate(() => {
    const longest = delays.max / 1e6;
    delays.disable();
    globalThis.delays = process.getBuiltinModule('perf_hooks').monitorEventLoopDelay({ resolution: 10 });
    delays.enable();
    return longest;
  });
}

const repos = await buildRepositories();
writeSettings(repos.map((path) => ({ path })));
console.log(`${repos.flatMap(worktreesOf).length - repos.length} linked worktrees in ${repos.length} repositories`);
const display = await startDisplay();
let running;
try {
  const first = await timeLaunch(display.env);
  rmSync(join(process.env.AGENTWT_HOME, 'cache'), { recursive: true });
  running = await launch(display.env, repos[0]);
  console.log(
    `        first rows of the very first launch: ${first.table} ms (${running.paintedMs} ms with Playwright attaching)`,
  );
  await settled(running.page);
  await running.app.close();
  const launches = await repeat(5, () => timeLaunch(display.env));
  const [screens, tables] = [launches.map(({ screen }) => screen), launches.map(({ table }) => table)];
  console.log(
    `        "Needs you" in later launches (${screens.join(', ')} ms), median: ${percentile(screens, 0.5)} ms`,
  );
  printLimit(
    `then a click, and a table's first rows (${tables.join(', ')} ms), median`,
    percentile(tables, 0.5),
    1000,
    ' ms',
  );
  const driven = await repeat(5, async () => {
    await running.app.close();
    running = await launch(display.env, repos[0]);
    return running.paintedMs;
  });
  console.log(
    `        the same with Playwright attaching (${driven.join(', ')} ms), median: ${percentile(driven, 0.5)} ms`,
  );
  printLimit(
    "longest hold of the main process's event loop while starting",
    await takeLongestHoldMs(running),
    100,
    ' ms',
  );
  await settled(running.page);
  if (size.saves) await measureSaves(running, repos[0]);
  if (size.idle) await measureIdle(running, repos[0]);
  const earlier = await takeLongestHoldMs(running);
  if (size.churn) await measureChurn(running, repos);
  printLimit('longest hold after that', Math.max(earlier, await takeLongestHoldMs(running)), 100, ' ms');
} finally {
  await running?.app.close();
  display.stop();
}
