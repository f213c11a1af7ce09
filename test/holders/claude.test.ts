import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { holderReasons, sessionOf } from '../../main/holders/read-holders';
import { readSignatures, signatureOf } from '../../main/holders/watch';
import { changeSettings, readSettings } from '../../main/settings/store';
import { registerClaude, startClaude, startDate, startProcess, startToken, writeFile } from '../support/agents';
import { sandbox } from '../support/isolate';
import { setEnv } from '../support/new-git';
import { makeRepo } from '../support/repo';
import { look } from './support';

const account = (id) => JSON.stringify({ projects: {}, oauthAccount: { emailAddress: 'a@b.c', accountUuid: id } });

test('sessions share a row, the waiting one first, and hold it until they are killed', async () => {
  const repo = makeRepo();
  const cart = repo.worktree('cart');
  writeFile(join(homedir(), '.claude.json'), account('own'));
  const busy = await startClaude(cart.path, { status: 'busy' });
  const waiting = await startClaude(cart.path, {
    status: 'waiting',
    waitingFor: 'permission prompt',
    statusUpdatedAt: 1790000420000,
    name: 'cart-4e',
    sessionId: 'abc',
    entrypoint: 'claude-desktop',
    hostSessionId: 'local_1',
  });

  const seen = await look(repo);
  const worktree = seen.inventory.worktrees[1];
  expect(sessionOf(seen, worktree)).toMatchObject({
    agent: 'claude',
    status: 'waiting',
    waiting_for: 'permission prompt',
    since: '2026-09-21T14:20:20.000Z',
    blocks: true,
    entrypoint: 'claude-desktop',
    host_session_id: 'local_1',
    account_id: 'own',
    resume_command: `cd ${cart.path} && claude --resume abc`,
    others: [{ status: 'busy', pid: busy.pid }],
  });
  expect(holderReasons(seen, worktree)).toMatchObject([
    { code: 'live_agent', message: `Claude session cart-4e (pid ${waiting.pid}) waits for you here.` },
    { code: 'live_agent' },
  ]);
  expect(sessionOf(seen, seen.inventory.worktrees[0])).toBeUndefined();

  const watched = [{ inventory: seen.inventory, settings: await readSettings() }];
  expect(await readSignatures(watched)).toEqual([signatureOf(seen)]);
  await Promise.all([busy.stop(), waiting.stop()]);
  expect(await readSignatures(watched)).not.toEqual([signatureOf(seen)]);
  expect((await look(repo)).at(cart)).toEqual([]);
});

test('the start token tells a session from a later process with its pid', async () => {
  const repo = makeRepo();
  const { pid } = await startProcess(homedir());
  const holdersWith = async (fields) => {
    registerClaude(pid, repo.path, fields);
    return (await look(repo)).at(repo);
  };
  expect(await holdersWith({ procStart: 'Tue Sep  8 09:14:03 2020' })).toEqual([]);
  expect(await holdersWith({ procStart: startToken(pid).replace(/\d$/, (d) => `${(+d + 1) % 10}`) })).toEqual([]);
  expect(await holdersWith({ procStart: startDate(pid) })).toMatchObject([{ blocks: true }]);
  expect(await holdersWith({ procStart: undefined })).toMatchObject([{ blocks: false, note: expect.any(String) }]);
  expect(await holdersWith({ status: undefined })).toMatchObject([{ blocks: true, status: 'running' }]);
});

test('a session in another pid domain is unknown, never dead', async () => {
  const repo = makeRepo();
  const { stop } = await startClaude(repo.path, { status: 'waiting', pidDomain: 'linux:other:pid:[1]' });
  await stop();
  expect((await look(repo)).at(repo)).toMatchObject([{ status: 'unknown', blocks: false }]);
});

test('every profile is read, each with its account', async () => {
  const repo = makeRepo();
  const profiles = [`${homedir()}/.claude-work`, `${sandbox()}/all/a`, `${sandbox()}/all/b`, `${homedir()}/named`];
  setEnv('CLAUDE_CONFIG_DIR', profiles[1]);
  await changeSettings(() => ({ claude_profiles: ['~/named'] }));
  for (const [i, profile] of profiles.entries()) {
    writeFile(join(profile, '.claude.json'), account(`account-${i}`));
    await startClaude(repo.path, { statusUpdatedAt: i + 1 }, profile);
  }
  symlinkSync(profiles[0], `${homedir()}/.claude-alias`);

  const holders = (await look(repo)).at(repo)!;
  expect(holders.map((one) => one.account_id)).toEqual(['account-0', 'account-1', 'account-2', 'account-3']);
  expect(holders[2].resume_command).toContain(`CLAUDE_CONFIG_DIR=${profiles[2]}`);
});

test('a session joins the innermost worktree, by whole components and real paths', async () => {
  const repo = makeRepo();
  const [a, ab] = [repo.worktree('a'), repo.worktree('ab')];
  const nested = repo.worktree('nested', { path: join(repo.path, '.claude/worktrees/n') }).write({ 'src/f': '' });
  symlinkSync(ab.path, join(sandbox(), 'link'));
  await startClaude(join(sandbox(), 'link'));
  await startClaude(join(nested.path, 'src'));
  const { at } = await look(repo);
  expect([repo, a, ab, nested].map((tree) => at(tree)!.map(({ agent }) => agent))).toEqual([
    [],
    [],
    ['claude'],
    ['claude'],
  ]);
});

test('a session that has moved holds both worktrees, and waits in one', async () => {
  const repo = makeRepo();
  const cart = repo.worktree('cart');
  await startClaude(cart.path, { cwd: repo.path, status: 'waiting' });
  const { at } = await look(repo);
  expect([at(repo), at(cart)]).toMatchObject([[{ status: 'waiting' }], [{ status: 'running', blocks: true }]]);
});

test('half-written, huge and unknown files spoil nothing', async () => {
  const repo = makeRepo();
  const [known, fresh] = [repo.worktree('known'), repo.worktree('fresh')];
  const { file } = await startClaude(known.path, { status: 'busy' });
  await look(repo);
  writeFile(file, '{"pid":');
  writeFile((await startClaude(fresh.path)).file, '{"pid":');
  const folder = dirname(file);
  truncateSync(writeFile(join(folder, '4999999.json'), ''), 2 ** 31);
  writeFile(join(folder, '9999999999.json'), 'null');
  mkdirSync(join(folder, '4999998.json'));
  execFileSync('mkfifo', [join(folder, '4999997.json')]);
  // Were they read, they would give the primary checkout a session.
  const decoy = JSON.stringify({ cwd: repo.path, pidDomain: 'elsewhere' });
  for (const name of ['1.abc.key', '1.waiting.json', 'pid-1.json']) writeFile(join(folder, name), decoy);

  const { at } = await look(repo);
  expect([at(repo), at(known), at(fresh)]).toMatchObject([[], [{ status: 'busy' }], [{ status: 'unknown' }]]);
});

test('a registry that cannot be listed makes free worktrees unknown, and hides no session of another', async () => {
  const repo = makeRepo();
  const cart = repo.worktree('cart');
  await startClaude(cart.path, {}, join(homedir(), '.claude-work'));
  mkdirSync(join(homedir(), '.claude'));
  symlinkSync('sessions', join(homedir(), '.claude/sessions'));

  const seen = await look(repo);
  expect(sessionOf(seen, seen.inventory.worktrees[0])).toBeNull();
  expect(seen.inventory.worktrees.map((worktree) => holderReasons(seen, worktree))).toMatchObject([
    [{ code: 'holders_unknown' }],
    [{ code: 'live_agent' }],
  ]);
});

test('a lock says whether the session that took it still lives', async () => {
  const repo = makeRepo();
  const cart = repo.worktree('cart');
  const { pid, stop } = await startProcess(homedir());
  repo.git('worktree', 'lock', '--reason', `claude agent cart (pid ${pid} start ${startToken(pid)})`, cart.path);
  expect((await look(repo)).at(cart)).toMatchObject([{ agent: 'claude', name: 'cart', blocks: true }]);
  await stop();
  const seen = await look(repo);
  expect(holderReasons(seen, seen.inventory.worktrees[1])).toMatchObject([{ code: 'stale_lock' }]);
});

test('a session that started this call is marked as the caller', async () => {
  const repo = makeRepo();
  registerClaude(process.ppid, repo.path, { status: 'busy' });
  await startClaude(repo.path);
  expect((await look(repo)).at(repo)!.map(({ caller }) => caller)).toEqual([true, undefined]);
});
