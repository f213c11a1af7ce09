import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recall, remember } from '../../main/fleet/remembered';
import { parseClaudeLock } from '../../main/holders/claude-lock';
import { readHolders } from '../../main/holders/read-holders';
import { readProcessTable } from '../../main/holders/processes/read-table';
import { readTaskState } from '../../main/holders/tasks';
import { policyPath, readThreshold } from '../../main/holders/threshold';
import { readInventory } from '../../main/inventory/inventory';
import { readRecord } from '../../main/sets/record';
import { readWorkspaceConfig } from '../../main/sets/workspace-config';
import { readSettings, settingsPath } from '../../main/settings/store';
import { dataPath } from '../../main/system/data-folder';
import { formatDuration, parseDuration } from '../../shared/duration';
import { watchedRepository } from '../../shared/fleet';
import { holder } from '../../shared/holders';
import { worktreeRecord } from '../../shared/records';
import { settings } from '../../shared/settings';
import { DEFAULT_SETTINGS } from '../../shared/settings-defaults';
import { startClaude, threadId, writeFile, writeRollout } from '../support/agents';
import { call, rowOf } from '../support/call';
import { sandbox } from '../support/isolate';
import { makeRepo } from '../support/repo';
import { damagedLines, runs, withBrokenBytes } from './fuzz';

/** Writes each content to `file`, and checks what is then read. */
function fuzzFile(file: string, contents, check: () => unknown, amount = 150) {
  const property = fc.asyncProperty(contents, async (content: string | Buffer) => {
    writeFile(file, content);
    await check();
  });
  return fc.assert(property, runs(amount));
}

/** The primary checkout's holders, each checked against its schema. No search may have failed. */
async function holderReader(repo) {
  const [inventory, processes] = await Promise.all([readInventory(repo.path), readProcessTable()]);
  return async () => {
    const { holders, findings } = await readHolders(inventory, DEFAULT_SETTINGS, { processes });
    expect(findings.filter((finding) => finding.startsWith('Cannot look'))).toEqual([]);
    return holders.get(repo.path).map((one) => holder.parse(one));
  };
}

test('whatever its file holds, a running Claude session holds its worktree', async () => {
  const repo = makeRepo();
  const fields = { status: 'waiting', waitingFor: 'a tool', name: 'Cart', updatedAt: Date.now(), pidDomain: null };
  const { file } = await startClaude(repo.path, fields);
  const read = await holderReader(repo);
  const contents = damagedLines(JSON.parse(readFileSync(file, 'utf8')));
  await fuzzFile(file, contents, async () => expect(await read()).not.toEqual([]));

  await startClaude(repo.path);
  const account = damagedLines({ oauthAccount: { accountUuid: 'a-1', emailAddress: 'test@example.invalid' } });
  const check = async () => expect(JSON.stringify(await read())).toMatch(/^\[\{[^@]*$/);
  await fuzzFile(join(homedir(), '.claude.json'), account, check, 20);
});

test("a damaged rollout, or any of Codex's other files, hides no other thread", async () => {
  const repo = makeRepo();
  writeRollout(1, { cwd: repo.path });
  const [read, timestamp] = [await holderReader(repo), new Date().toISOString()];
  const check = async () => expect((await read()).map(({ session_id }) => session_id)).toContain(threadId(1));
  const rollout = damagedLines(
    { timestamp, type: 'session_meta', payload: { cwd: repo.path, session_id: 'x', git: { commit_hash: 'a' } } },
    { timestamp, type: 'turn_context', payload: { cwd: repo.path } },
    { timestamp, type: 'event_msg', payload: { type: 'task_started' } },
  );
  await fuzzFile(writeRollout(2, {}), rollout, check, 80);
  const titles = damagedLines({ id: threadId(1), thread_name: 'Cart' });
  await fuzzFile(join(homedir(), '.codex/session_index.jsonl'), titles, check, 20);
  const commands = damagedLines([{ osPid: process.pid, cwd: repo.path, chatTitle: 'Cart' }]);
  await fuzzFile(join(homedir(), '.codex/process_manager/chat_processes.json'), commands, check, 20);
  repo.worktree('cart');
  const owner = damagedLines({ version: 1, ownerThreadId: threadId(2) });
  const readWithCart = await holderReader(repo);
  const checkOwner = async () => expect(await readWithCart()).not.toEqual([]);
  await fuzzFile(join(repo.path, '.git/worktrees/cart/codex-thread.json'), owner, checkOwner, 20);
});

test('a damaged record of an active task still holds', async () => {
  const record = 'outcome: active\nid: t-1\nstarted_at: 2025-01-02T03:04:05Z\n';
  await fuzzFile(join(sandbox(), '.ai/local/state/current.yaml'), withBrokenBytes(record), async () => {
    expect((await readTaskState(sandbox(), 0)).holders.map((one) => holder.parse(one))).toHaveLength(1);
  });
});

test('an open episode holds, whatever its ledger says, and its damaged record hides no other', async () => {
  const [state, now] = [join(sandbox(), '.ai/local/state'), new Date().toISOString()];
  const record = (id) => `session_id: ${id}\nstarted_at: ${now}\n`;
  writeFile(join(state, 'sessions-open/a.yaml'), record('s-1'));
  const check = async () => {
    const { holders } = await readTaskState(sandbox(), Date.now() - 3_600_000);
    expect(holders.map((one) => holder.parse(one).name)).toContain('s-1');
  };
  await fuzzFile(join(state, 'ledger.jsonl'), damagedLines({ session: 's-1', ts: now }), check, 100);
  await fuzzFile(join(state, 'sessions-open/b.yaml'), withBrokenBytes(record('s-2')), check, 50);
});

test('a policy gives a threshold, or an error that names the file', async () => {
  const policy = fc.oneof(
    withBrokenBytes('session:\n  stranded_after: 12h\n'),
    damagedLines({ session: { stranded_after: '1d' } }),
  );
  await fuzzFile(policyPath(sandbox()), policy, () =>
    readThreshold(sandbox(), DEFAULT_SETTINGS).then(
      ({ seconds }) => expect(Number.isSafeInteger(seconds)).toBe(true),
      (error) => expect(error.message).toContain(policyPath(sandbox())),
    ),
  );
});

test('a remembered reading is valid, or forgotten', async () => {
  const repo = makeRepo();
  const reading = { path: repo.path, name: 'shop', phase: 'complete', document: await call(repo, 'status') };
  await remember(reading);
  expect(recall(repo.path).document).toEqual(reading.document);
  const folder = dataPath('cache', 'readings-v1');
  const check = () => watchedRepository.optional().parse(recall(repo.path));
  await fuzzFile(join(folder, readdirSync(folder)[0]), damagedLines(reading), check, 40);
});

test.for(['../shop-wt/cart/.git', '.git/worktrees/cart/gitdir', '.git/worktrees/cart/HEAD'])(
  'whatever %s holds, edited work is never safe and the other rows are read',
  async (name) => {
    const repo = makeRepo();
    repo.worktree('cart').write({ 'new.txt': '' });
    const check = async () => {
      const document = await call(repo, 'status', { order: false });
      expect(rowOf(document, repo.path).dirty.clean).toBe(true);
      expect(document.rows.filter((row) => row.worktree && row.unsafe_reasons.length === 0)).toEqual([]);
    };
    await fuzzFile(join(repo.path, name), withBrokenBytes(repo.read(name)), check, 4);
  },
);

test.for(['agentwt', 'meta'])("a worktree's record by %s is valid, or an error that names it", async (maker) => {
  const file = join(sandbox(), `${maker}-worktree.json`);
  const dated = { created_at: '2025-01-02T03:04:05Z', ttl_seconds: 60, ephemeral: false };
  const record = { version: 1, set: '/sets/a', project: '/shop', custom: { a: 'b' }, from: 'main', ...dated };
  await fuzzFile(file, damagedLines(record), () => {
    const reading = readRecord(sandbox());
    if (reading instanceof Error) expect(reading.message).toContain(file);
    else worktreeRecord.parse(reading);
  });
});

test('settings are valid, or an error that names the file', async () => {
  const stored = { ...DEFAULT_SETTINGS, repositories: [{ path: '/shop', queued_branches: ['main'] }] };
  await fuzzFile(settingsPath(), damagedLines(stored), () =>
    readSettings().then(settings.parse, (error) => expect(error.message).toContain(settingsPath())),
  );
});

test.for(['.meta', '.meta.yaml'])("a workspace's %s has paths inside it, or an error that names it", async (name) => {
  const config = { projects: { api: 'url', web: { repo: 'url', path: 'apps/web' } }, worktrees_dir: 'sets' };
  await fuzzFile(join(sandbox(), name), damagedLines(config), () =>
    readWorkspaceConfig(sandbox()).then(
      ({ projects }) => projects.forEach(({ path }) => expect(path).not.toMatch(/^(\/|\.\.(\/|$))/)),
      (error) => expect(error.message).toContain(name),
    ),
  );
});

test('a duration is whole seconds or nothing, and what is printed reads back', () => {
  const written = fc.array(fc.constantFrom(...'0019 .-+edhmsHx\n', 'constructor'), { maxLength: 12 });
  fc.assert(
    fc.property(written, fc.nat(), (parts, seconds) => {
      const parsed = parseDuration(parts.join(''));
      if (parsed !== undefined)
        expect([Number.isSafeInteger(parsed), /[-+.ex]/.test(parts.join(''))]).toEqual([true, false]);
      const rounded = parseDuration(formatDuration(seconds));
      expect(rounded <= seconds && rounded * 2 >= seconds).toBe(true);
    }),
    runs(500),
  );
});

test("a lock gives its own pid, whatever the session's name", () => {
  const name = fc.array(fc.constantFrom(' (pid 1)', ' (pid 2 start 3)', '\n', 'x', ')'), { minLength: 1 });
  fc.assert(
    fc.property(name, fc.nat(), (parts, pid) => {
      expect(parseClaudeLock(`claude session ${parts.join('')} (pid ${pid} start 77)`)).toMatchObject({
        pid,
        token: '77',
      });
    }),
    runs(200),
  );
});
