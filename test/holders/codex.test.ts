import { appendFileSync, readFileSync, renameSync, symlinkSync, truncateSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { searchRollouts, walkRollouts } from '../../main/holders/codex/search';
import { readProcessTable } from '../../main/holders/processes/read-table';
import { listFolder } from '../../main/system/files';
import { backdate, rolloutLine, startProcess, threadId, writeFile, writeRollout } from '../support/agents';
import { sandbox } from '../support/isolate';
import { setEnv } from '../support/new-git';
import { installProgram } from '../support/programs';
import { Checkout, makeRepo } from '../support/repo';
import { look } from './support';

const codex = (path) => join(homedir(), '.codex', path);

function detached(repo, name) {
  repo.git('worktree', 'add', '-q', '--detach', codex(`worktrees/${name}/shop`));
  return new Checkout(codex(`worktrees/${name}/shop`));
}

/** A process that holds a thread's lock, as Codex does while it has the thread loaded. */
function loadThread(n, cwd = homedir()) {
  const lock = writeFile(codex(`thread-writer-locks/${threadId(n)}.lock`), '');
  const script = 'open(L, ">>", $ARGV[0]); flock(L, 2); $| = 1; print while <STDIN>';
  return startProcess(cwd, ['perl', '-e', script, lock]);
}

test('a thread has its title and its turn, and nothing of its conversation is kept', async () => {
  const repo = makeRepo();
  const file = writeRollout(1, { cwd: repo.path, originator: 'codex-tui' });
  const titles = ['Old', 'Fix the cart'].map((name) => `${JSON.stringify({ id: threadId(1), thread_name: name })}\n`);
  writeFile(codex('session_index.jsonl'), titles.join(''));
  expect((await look(repo)).at(repo)).toMatchObject([
    {
      agent: 'codex',
      status: 'busy',
      blocks: false,
      name: 'Fix the cart',
      entrypoint: 'codex-tui',
      resume_command: `cd ${repo.path} && codex resume ${threadId(1)}`,
    },
  ]);

  appendFileSync(file, rolloutLine('event_msg', { type: 'task_complete', last_agent_message: 'a secret' }));
  appendFileSync(
    file,
    `${rolloutLine('response_item', { type: 'task_started', text: '"event_msg"' })}{"type":"event_msg`,
  );
  expect((await look(repo)).at(repo)).toMatchObject([{ status: 'idle' }]);
  const tables = join(sandbox(), 'data/cache/tables');
  const cached = listFolder(tables).map((name) => readFileSync(join(tables, name), 'utf8'));
  expect(cached.join()).toContain(threadId(1));
  expect(cached.join()).not.toMatch(/secret|xxx/);
});

test('an old rollout holds nothing until it is resumed, nor an archived one', async () => {
  const repo = makeRepo();
  const cart = repo.worktree('cart');
  const file = writeRollout(1, { cwd: repo.path });
  backdate(file, 48);
  expect((await look(repo)).at(repo)).toEqual([]);

  appendFileSync(file, rolloutLine('turn_context', { cwd: cart.path }));
  const { at } = await look(repo);
  expect([at(repo), at(cart)]).toMatchObject([[], [{ status: 'busy' }]]);
  renameSync(file, codex('archived.jsonl'));
  expect((await look(repo)).at(cart)).toEqual([]);
});

test('a thread joins by the owner file, then its folder, then a head that one detached row has', async () => {
  const repo = makeRepo();
  const [owned, twin, alone] = ['a', 'b', 'c'].map((name) => detached(repo, name));
  const own = alone.commit({ a: 'a' });
  const owner = JSON.stringify({ version: 1, ownerThreadId: threadId(1) });
  writeFile(join(owned.git('rev-parse', '--absolute-git-dir'), 'codex-thread.json'), owner);
  writeRollout(1, { cwd: repo.path });
  writeRollout(2, { cwd: twin.path, git: { commit_hash: own } });
  writeRollout(3, { cwd: '/gone', git: { commit_hash: own } });
  writeRollout(4, { cwd: '/gone', git: { commit_hash: repo.head() } });

  const { at } = await look(repo);
  expect([repo, owned, twin, alone].map((tree) => at(tree)!.map((one) => one.session_id))).toEqual([
    [],
    [threadId(1)],
    [threadId(2)],
    [threadId(3)],
  ]);
});

test('a held lock makes a thread live at any age, and a left lock does not', async () => {
  const repo = makeRepo();
  const [long, closed] = [repo.worktree('long'), repo.worktree('closed')];
  backdate(writeRollout(1, { cwd: long.path }), 3);
  backdate(writeRollout(2, { cwd: closed.path }, ['task_complete']), 3);
  writeRollout(3, { cwd: repo.path }, ['turn_aborted']);
  const writers = [await loadThread(1), await loadThread(2), await loadThread(3)];
  const trees = [long, closed, repo];

  expect(trees.map((await look(repo)).at)).toMatchObject([
    [{ status: 'busy', blocks: true, pid: writers[0].pid }],
    [{ status: 'idle', blocks: false }],
    [{ status: 'idle', blocks: true }],
  ]);
  for (const { stop } of writers) await stop();
  expect(trees.map((await look(repo)).at)).toEqual([[], [], []]);
});

test('of the threads in a process that started this call, only the calling one is the caller', async () => {
  const repo = makeRepo();
  for (const n of [1, 2]) writeRollout(n, { cwd: repo.path });
  const locks = [1, 2].map((n) => writeFile(codex(`thread-writer-locks/${threadId(n)}.lock`), ''));
  setEnv('CODEX_THREAD_ID', threadId(2));
  const lockers = async () => new Map(locks.map((lock) => [lock, process.ppid]));
  const { at } = await look(repo, { processes: { ...(await readProcessTable()), lockers } });
  expect(at(repo)!.flatMap(({ caller, session_id }) => (caller ? session_id : []))).toEqual([threadId(2)]);
});

test('without locks, a codex process in the worktree makes its thread live', async () => {
  const repo = makeRepo();
  writeRollout(1, { cwd: repo.path });
  symlinkSync('/bin/cat', join(sandbox(), 'codex'));
  const { pid } = await startProcess(repo.path, [join(sandbox(), 'codex')]);
  expect((await look(repo)).at(repo)).toMatchObject([{ kind: 'agent', blocks: true, pid }]);
});

test('a turn stays open when its start has left the tail', async () => {
  const repo = makeRepo();
  const file = writeRollout(1, { cwd: repo.path });
  const statusAfter = async (line) => {
    appendFileSync(file, line);
    return (await look(repo)).at(repo)![0].status;
  };
  for (const length of [200_000, 50_000, 50_000]) {
    expect(await statusAfter(rolloutLine('response_item', { text: 'x'.repeat(length) }))).toBe('busy');
  }
  expect(await statusAfter(rolloutLine('event_msg', { type: 'task_complete' }))).toBe('idle');
});

test('huge and broken rollouts spoil nothing', async () => {
  const repo = makeRepo();
  const huge = writeRollout(1, { cwd: repo.path, base_instructions: { text: 'x'.repeat(300_000) } }, []);
  truncateSync(huge, 3 * 2 ** 30);
  appendFileSync(huge, `\n${rolloutLine('event_msg', { type: 'turn_started' })}`);
  writeFile(writeRollout(2, {}), '{"type":"session_meta","payl');
  writeFile(writeRollout(3, {}), '');
  writeFile(codex('process_manager/chat_processes.json'), '[null, {"osPid": "x"}]');
  const { at, findings } = await look(repo);
  expect([at(repo), findings]).toMatchObject([[{ session_id: threadId(1), status: 'busy' }], []]);
});

test("a chat's command is named after its chat while it runs", async () => {
  const repo = makeRepo();
  const { pid, stop } = await startProcess(repo.path);
  const commands = [{ osPid: pid, cwd: repo.path, chatTitle: 'Serve it' }];
  writeFile(codex('process_manager/chat_processes.json'), JSON.stringify(commands));
  expect((await look(repo)).at(repo)).toMatchObject([{ agent: 'cat', name: 'Serve it', blocks: false }]);
  await stop();
  expect((await look(repo)).at(repo)).toEqual([]);
});

test('a copy of an old rollout holds nothing, unless it is loaded or is being written', async () => {
  const repo = makeRepo();
  const files = Array.from({ length: 120 }, (_, n) => writeRollout(n, { cwd: repo.path, base_instructions: {} }));
  const lastYear = { timestamp: '2025-01-02T03:04:05.000Z', type: 'event_msg', payload: { type: 'task_started' } };
  for (const file of files) appendFileSync(file, `${JSON.stringify(lastYear)}\n`);
  const threads = async () =>
    (await look(repo))
      .at(repo)!
      .map(({ session_id }) => session_id)
      .sort();
  expect(await threads()).toEqual([]);

  appendFileSync(files[1], rolloutLine('event_msg', { type: 'task_started' }));
  appendFileSync(files[2], '{"timestamp":"20');
  await loadThread(3);
  expect(await threads()).toEqual([1, 2, 3].map(threadId));
});

test('both ways of searching find the same rollouts', async () => {
  const [recent, named, old] = [1, 2, 3].map((n) => writeRollout(n, {}));
  for (const file of [named, old]) backdate(file, 5);
  const wanted = { writtenSince: Date.now() - 60_000, changedSince: Date.now() - 60_000, threads: [threadId(2)] };
  expect((await searchRollouts(codex('sessions'), wanted)).sort()).toEqual([recent, named]);
  expect(walkRollouts(codex('sessions'), wanted).sort()).toEqual([recent, named]);
  expect(await searchRollouts(codex('sessions'), { ...wanted, changedSince: Date.now() + 5000 })).toEqual([named]);
  installProgram('find', 'echo "find: unrecognized: -newermt" >&2; exit 1');
  expect((await searchRollouts(codex('sessions'), wanted)).sort()).toEqual([recent, named]);
});
