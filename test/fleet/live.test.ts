import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { LiveFleet } from '../../main/fleet/live-fleet';
import { listFolder } from '../../main/system/files';
import { call } from '../support/call';
import { countGit } from '../support/count-git';
import { Checkout, makeRepo } from '../support/repo';

const system = vi.hoisted(() => ({ watchesRefused: false, slow: new Set(), slowScanMs: 0 }));
vi.mock('node:fs', async (original) => {
  const fs = await original();
  const watch = (...args) => {
    if (system.watchesRefused) throw Object.assign(new Error('no space left'), { code: 'ENOSPC' });
    return fs.watch(...args);
  };
  return { ...fs, watch };
});

vi.mock('../../main/status/read-status', async (original) => {
  const { readStatus } = await original();
  return {
    async readStatus(path, options) {
      if (system.slow.has(path)) await once(options.signal, 'abort');
      return readStatus(path, options);
    },
  };
});
vi.mock('../../main/holders/watch', async (original) => {
  const holders = await original();
  return {
    ...holders,
    readSignatures: (...args) => sleep(system.slowScanMs).then(() => holders.readSignatures(...args)),
  };
});

const started = [];
afterEach(async () => {
  vi.useRealTimers();
  Object.assign(system, { watchesRefused: false, slow: new Set(), slowScanMs: 0 });
  await Promise.all(started.splice(0).map((fleet) => fleet.stop()));
});

const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 20 });

async function watchLive(repo) {
  const git = countGit();
  const events = [];
  const fleet = new LiveFleet((event) => events.push(event), repo.path);
  started.push(fleet);
  const [first] = (await fleet.snapshot()).repositories;
  const state = () => events.findLast(({ type }) => type === 'repository')?.repository ?? first;
  const row = (label) => state().document?.rows.find((candidate) => candidate.label === label);
  /** Waits until git has been left alone for a while, and forgets the calls so far. */
  const settle = async () => {
    await eventually(() => state().phase).toBe('complete');
    do await sleep(700);
    while (git.take().length > 0);
  };
  await settle();
  return { fleet, events, first, state, row, settle, git };
}

test('edits, commits, new and removed worktrees show, and the last picture equals a cold status', async () => {
  const repo = makeRepo();
  const cart = repo.worktree('cart');
  const { row, state, settle } = await watchLive(repo);

  cart.write({ 'a/b/c/one.txt': '1' });
  await eventually(() => row('cart').dirty.untracked).toBe(1);
  await settle();
  cart.write({ 'a/b/c/two.txt': '2' });
  await eventually(() => row('cart').dirty.untracked).toBe(2);
  cart.commit();
  await eventually(() => [row('cart').dirty.clean, row('cart').counts?.default.ahead]).toEqual([true, 1]);

  const tax = repo.worktree('claude/tax');
  await eventually(() => row('claude/tax')?.dirty?.clean).toBe(true);
  await settle();
  tax.write({ 'README.md': 'tax\n' });
  await eventually(() => row('claude/tax').dirty.unstaged).toBe(1);
  repo.git('worktree', 'remove', cart.path);
  await eventually(() => row('cart').worktree).toBeUndefined();

  await settle();
  expect(JSON.parse(JSON.stringify(state().document))).toEqual(await call(repo, 'status', { cache: false }));
});

test('a save has git read only its own worktree', async () => {
  const repo = makeRepo();
  const [cart, tax] = [repo.worktree('cart'), repo.worktree('tax')];
  const { row, git } = await watchLive(repo);
  cart.write({ 'README.md': 'cart\n' });
  await eventually(() => row('cart').dirty.unstaged).toBe(1);
  const statuses = git
    .take()
    .filter((line) => line.includes(' status '))
    .join('\n');
  expect(statuses).toContain(cart.path);
  expect(statuses).not.toContain(tax.path);
});

test('ignored folders, old and new, and the objects start no git', async () => {
  const repo = makeRepo({ '.gitignore': 'node_modules\nout/\n*.log\n' });
  repo.write({ 'node_modules/a/index.js': '', 'logs/only.log': '' });
  const { row, settle, git } = await watchLive(repo);
  repo.write({ 'out/deep/a.js': '' });
  await settle();

  repo.write({ 'node_modules/a/b.js': '', 'out/deep/b.js': '', 'logs/only.log': 'more', '.git/objects/pack/x': '' });
  await sleep(1500);
  expect(git.take()).toEqual([]);

  repo.write({ 'logs/notes.txt': '' });
  await eventually(() => row('main').dirty.untracked).toBe(1);
  repo.write({ '.gitignore': 'node_modules\n*.log\n' });
  await settle();
  repo.write({ 'out/deep/c.js': '' });
  await eventually(() => row('main').dirty.untracked).toBe(4);
});

test('a file that has just ceased to be ignored loses no edit', async () => {
  const repo = makeRepo({ '.gitignore': '*.log\n' });
  repo.write({ 'kept.log': 'one' });
  const { row } = await watchLive(repo);
  repo.git('add', '--force', 'kept.log');
  await eventually(() => row('main').dirty.staged).toBe(1);
  await sleep(1000);
  repo.write({ 'kept.log': 'two' });
  await eventually(() => row('main').dirty.unstaged).toBe(1);
});

test('a worktree is followed when a folder above it is swapped for a copy', async () => {
  const repo = makeRepo();
  const cart = repo.worktree('cart', { path: join(dirname(repo.path), 'above/cart') });
  const { row } = await watchLive(repo);
  const above = dirname(cart.path);
  renameSync(above, `${above}.old`);
  cpSync(`${above}.old`, above, { recursive: true });
  cart.write({ 'one.txt': '' });
  await eventually(() => row('cart').dirty?.untracked).toBe(1);
  cart.write({ 'two.txt': '' });
  await eventually(() => row('cart').dirty?.untracked).toBe(2);
});

test('a folder that is replaced, one with odd bytes, and a nested worktree stay watched', async () => {
  const repo = makeRepo({ 'src/a.txt': 'a' });
  const inner = repo.worktree('inner', { path: join(repo.path, '.claude/worktrees/inner') });
  const odd = Buffer.concat([Buffer.from(`${inner.path}/`), Buffer.from(process.platform === 'linux' ? [0xff] : 'é')]);
  mkdirSync(odd);
  const { row, settle } = await watchLive(repo);

  inner.write({ src: null }).write({ 'src/a.txt': 'a' });
  await settle();
  inner.write({ 'src/a.txt': 'changed' });
  await eventually(() => row('inner').dirty.unstaged).toBe(1);
  await settle();
  writeFileSync(Buffer.concat([odd, Buffer.from('/file')]), '');
  await eventually(() => row('inner').dirty.untracked).toBe(1);

  repo.git('worktree', 'remove', '--force', inner.path);
  repo.git('worktree', 'add', inner.path, 'inner');
  await settle();
  inner.write({ 'src/b.txt': '', 'src/c.txt': '' });
  await eventually(() => row('inner').dirty.untracked).toBe(2);
});

test('a branch that is moved from outside changes what its worktree shows', async () => {
  const repo = makeRepo();
  repo.worktree('cart').commit({ 'cart.txt': '' });
  const { row } = await watchLive(repo);
  repo.git('update-ref', 'refs/heads/cart', 'main');
  await eventually(() => row('cart').dirty.staged).toBe(1);
});

test('an agent that writes without pause starves no other row', async () => {
  const repo = makeRepo();
  const [busy, calm] = [repo.worktree('busy'), repo.worktree('calm')];
  const { row } = await watchLive(repo);
  const writer = setInterval(() => appendFileSync(join(busy.path, 'stream.txt'), 'more\n'), 2);
  try {
    await sleep(200);
    calm.commit({ 'calm.txt': '' });
    await eventually(() => [row('calm').counts?.default.ahead, row('busy').dirty.untracked]).toEqual([1, 1]);
  } finally {
    clearInterval(writer);
  }
});

test('repositories that take long to read keep no quick one waiting', async () => {
  const repo = makeRepo();
  const { row, events } = await watchLive(repo);
  const slow = ['a', 'b', 'c', 'd', 'e'].map((name) => ({ path: makeRepo(undefined, { name }).path }));
  system.slow = new Set(slow.map(({ path }) => path));
  await call(repo, 'change_settings', { changes: { repositories: slow } });
  await eventually(() => events).toContainEqual({ type: 'settings_changed' });
  await sleep(200);
  repo.write({ 'one.txt': '' });
  await eventually(() => row('main').dirty.untracked).toBe(1);
});

test('a process that enters a worktree, and its death, are noticed', async () => {
  const repo = makeRepo();
  const cart = repo.worktree('cart');
  const { row } = await watchLive(repo);
  // Through a shell that ends, as our own children do not count.
  const shell = spawn('sh', ['-c', 'sleep 60 >/dev/null & echo $!'], { cwd: cart.path, detached: true });
  const pid = Number(await new Promise((resolve) => shell.stdout.once('data', resolve)));
  try {
    await eventually(() => row('cart').session?.pid).toBe(pid);
  } finally {
    process.kill(pid, 'SIGKILL');
  }
  await eventually(() => row('cart').session).toBeUndefined();
});

test("at the system's limit it polls and says so, and after sleep it catches up", async () => {
  const repo = makeRepo();
  // Scans of processes become rare where they are slow, and polling must not wait for one.
  Object.assign(system, { watchesRefused: true, slowScanMs: 50 });
  const { row, state } = await watchLive(repo);
  expect(state().polling).toContain('max_user_watches');

  repo.write({ 'one.txt': '' });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 16_000 });
  await expect.poll(() => row('main').dirty.untracked, { timeout: 15_000 }).toBe(1);

  system.watchesRefused = false;
  vi.setSystemTime(Date.now() + 3_600_000);
  await eventually(() => state().polling).toBeUndefined();
});

test('the next run starts from the last reading, marked as such', async () => {
  const repo = makeRepo();
  repo.worktree('cart');
  const before = await watchLive(repo);
  expect(before.first.phase).toBe('loading');
  await before.fleet.stop();
  repo.worktree('tax');
  const { first, row } = await watchLive(repo);
  expect([first.phase, first.document.rows.map(({ label }) => label)]).toEqual(['remembered', ['main', 'cart']]);
  expect(row('tax')).toBeDefined();
});

test('a repository that goes fails alone, and is followed again when it is back', async () => {
  const repo = makeRepo();
  const { row, state, settle } = await watchLive(repo);
  renameSync(repo.path, `${repo.path}.away`);
  await eventually(() => state().error?.code).toBe('not_found');
  renameSync(`${repo.path}.away`, repo.path);
  await settle();
  repo.write({ 'one.txt': '' });
  await eventually(() => row('main').dirty.untracked).toBe(1);
});

test('a repository that has failed for long is read as soon as it is mended', async () => {
  const repo = makeRepo();
  const { state, fleet } = await watchLive(repo);
  const config = join(repo.path, '.git/config');
  const sound = readFileSync(config);
  writeFileSync(config, '[broken');
  await eventually(() => state().phase).toBe('failed');
  // Each failure puts the next try further off.
  for (let i = 0; i < 6; i++) await fleet.refresh();
  writeFileSync(config, sound);
  await eventually(() => state().phase).toBe('complete');
});

test('a repository that is forgotten sends nothing more, and leaves no watch and no reading behind', async () => {
  const [repo, api] = [makeRepo(), makeRepo(undefined, { name: 'api' })];
  const readings = join(process.env.AGENTWT_HOME, 'cache/readings-v1');
  await call(api, 'add_repository', { path: '.' });
  const { fleet, events, git, settle } = await watchLive(repo);
  await eventually(() => listFolder(readings).length).toBe(2);
  await call(api, 'forget_repository', { path: '.' });
  await fleet.followSettings();
  await eventually(() => listFolder(readings).length).toBe(1);
  await settle();
  events.length = 0;
  api.write({ 'one.txt': '' }).commit();
  git.take();
  await sleep(1000);
  expect([events, git.take()]).toEqual([[], []]);
});

test('settings that another program changes are followed', async () => {
  const [repo, api] = [makeRepo(), makeRepo(undefined, { name: 'api' })];
  const { events } = await watchLive(repo);
  await call(api, 'add_repository', { path: '.' });
  await eventually(() => events.some(({ repository }) => repository?.name === 'api')).toBe(true);
  expect(events).toContainEqual({ type: 'settings_changed' });
});

test('settings that were damaged at the start are taken up once they are mended', async () => {
  const repo = makeRepo();
  const data = new Checkout(process.env.AGENTWT_HOME).write({ 'settings.json': '{' });
  const events = [];
  const fleet = new LiveFleet((event) => events.push(event));
  started.push(fleet);
  await expect(fleet.snapshot()).rejects.toMatchObject({ code: 'settings_damaged' });
  await sleep(200);
  data.write({ 'settings.json': JSON.stringify({ repositories: [{ path: repo.path }] }) });
  await eventually(() => events.at(-1)?.repository?.phase).toBe('complete');
  expect(events[0]).toEqual({ type: 'settings_changed' });
});
