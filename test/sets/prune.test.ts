import { existsSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../../main/details/find-program';
import type { OperationReport } from '../../shared/operations';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { operate, plan, refusalCodes, succeed } from '../support/operate';
import { installProgram } from '../support/programs';
import { Checkout, describeFolder, makeRepo } from '../support/repo';
import {
  adminDirOf,
  editRecord,
  LAYOUTS,
  listProjects,
  makeMetaSet,
  makeProject,
  makeWorkspace,
  recordFileOf,
  worktreeCount,
} from './workspace';

const NOTED = { not_due: /left|No time to live/, no_record: /no record/, path_reused: /Something else/ };

/** By label: `taken`, or the first reason that it is kept for. */
function fates({ plan: { items, notes } }: OperationReport) {
  const noted = notes.flatMap((note) => {
    const [, labels, reason] = /^Kept: (.+?)\. (.+)/.exec(note) ?? [];
    const fate = Object.entries(NOTED).find(([, words]) => words.test(reason ?? ''))?.[0];
    return labels?.split(', ').map((label) => [label, fate]) ?? [];
  });
  return Object.fromEntries([...items.map(({ label, refusals }) => [label, refusals[0]?.code ?? 'taken']), ...noted]);
}

test('takes single worktrees that are expired or ephemeral and hold nothing, and says why the rest stay', async () => {
  const repo = makeRepo();
  const make = async (branch: string, input: object = { ttl: '0s' }) =>
    new Checkout((await succeed(repo, 'create', { branch, ...input })).results[0]!.path!);
  const expired = await make('expired');
  await make('ephemeral', { ephemeral: true });
  await make('young', { ttl: '1h' });
  editRecord(await make('undated'), { created_at: 'yesterday' });
  (await make('landed')).commit({ l: 'l' });
  repo.squash('landed');
  (await make('unlanded')).commit({ u: 'u' });
  (await make('edited')).write({ e: 'e' });
  const session = { pid: process.pid, sessionId: 'a', cwd: (await make('held')).path, status: 'idle' };
  new Checkout(process.env.HOME!).write({ [`.claude/sessions/${process.pid}.json`]: JSON.stringify(session) });
  repo.worktree('byhand');

  expect(fates(await succeed(repo, 'prune', { strict: true }))).toEqual({
    expired: 'taken',
    ephemeral: 'taken',
    landed: 'taken',
    young: 'not_due',
    undated: 'not_due',
    unlanded: 'not_landed',
    edited: 'uncommitted',
    held: 'held',
    byhand: 'no_record',
  });
  expect([worktreeCount(repo), existsSync(expired.path)]).toEqual([6, false]);
  await succeed(repo, 'undo');
  expect(worktreeCount(repo)).toBe(9);
}, 60_000);

test('work that only another branch holds has not landed', async () => {
  const repo = makeRepo();
  const { results } = await succeed(repo, 'create', { branch: 'claude/x', ephemeral: true });
  repo.git('branch', 'mine', new Checkout(results[0]!.path!).commit({ x: 'x' }));
  expect(fates(await plan(repo, 'prune'))).toEqual({ 'claude/x': 'not_landed' });
});

test.each(LAYOUTS)('finds sets by record, wherever their root was: %s', async (layout) => {
  const { acme, api } = makeWorkspace(layout);
  process.env.META_WORKTREES = join(sandbox(), 'elsewhere');
  await succeed(acme, 'set_create', { name: 'old', repositories: ['api'], ttl: '0s' });
  delete process.env.META_WORKTREES;
  await succeed(acme, 'prune', { delete_branch: true });
  expect([existsSync(join(sandbox(), 'elsewhere/old')), worktreeCount(api), api.git('branch')]).toEqual([
    false,
    0,
    '* main',
  ]);
});

test("an expired set stays for one member's work or for a loose file, and meta's expire too", async () => {
  const scene = makeWorkspace();
  const { acme, inSet } = scene;
  for (const name of ['busy', 'noted']) await succeed(acme, 'set_create', { name, ttl: '0s' });
  inSet('busy', 'web').write({ idea: 'x' });
  inSet('noted').write({ 'plan.md': 'x' });
  makeMetaSet(scene, 'theirs', { created_at: '2020-01-01T00:00:00+00:00', ttl_seconds: 60 });
  makeMetaSet(scene, 'older');
  expect(fates(await succeed(acme, 'prune'))).toEqual({
    busy: 'uncommitted',
    noted: 'loose_files',
    theirs: 'taken',
    older: 'no_record',
  });
});

test.each(LAYOUTS)('takes what has left the project, found by its folder: %s', async (layout) => {
  const { acme, api } = makeWorkspace(layout);
  await succeed(acme, 'set_create', { name: 'alone', repositories: ['api'] });
  await succeed(acme, 'set_create', { name: 'both' });
  await succeed(api, 'create', { branch: 'single' });
  expect(fates(await plan(acme, 'prune'))).toEqual({ alone: 'not_due', both: 'not_due', single: 'not_due' });
  expect(fates(await succeed(listProjects(acme, 'web'), 'prune'))).toEqual({
    alone: 'taken',
    both: 'not_due',
    single: 'taken',
  });
  expect(worktreeCount(api)).toBe(1);
});

test('a nested repository keeps its set in the project, but its TTL still applies', async () => {
  const { acme, web, inSet } = makeWorkspace();
  const core = makeProject('acme/web/core');
  listProjects(web, 'core');
  await succeed(acme, 'set_create', { name: 'nest', repositories: ['web/core'], ttl: '1h' });
  expect(fates(await plan(listProjects(acme, 'web'), 'prune'))).toEqual({ nest: 'not_due' });
  const admin = adminDirOf(inSet('nest', 'web/core'));
  editRecord(inSet('nest', 'web/core'), { created_at: '2020-01-01T00:00:00Z' });
  await succeed(acme, 'prune');
  expect([existsSync(inSet('nest').path), existsSync(admin), worktreeCount(core)]).toEqual([false, false, 0]);
});

test('a set whose project was deleted is left alone', async () => {
  const { acme, api } = makeWorkspace();
  await succeed(acme, 'set_create', { name: 'login' });
  acme.write({ '.meta': null });
  expect(fates(await operate(api, 'prune', { strict: true }))).toEqual({ login: 'not_due' });
});

type Scene = ReturnType<typeof makeWorkspace>;
test.each<[string, (scene: Scene) => unknown]>([
  ['an unreadable record', ({ inSet }) => writeFileSync(recordFileOf(inSet('login', 'api')), 'oops')],
  ['a record of a later version', ({ inSet }) => editRecord(inSet('login', 'api'), { version: 2 })],
  ['worktrees that cannot be listed', ({ web }) => web.write({ '.git/worktrees': 'a file' })],
  ['a tree that cannot be walked', ({ web }) => web.write({ '.meta': '{' })],
  ['a broken file that may have listed it', ({ acme }) => acme.write({ '.meta': '{' })],
  [
    'a repository that cannot be inspected',
    ({ web }) => web.write({ '.git': null }).write({ '.git': 'gitdir: /no/such' }),
  ],
  [
    'a path that became a dangling link',
    ({ inSet }) => {
      rmSync(inSet('login').path, { recursive: true });
      symlinkSync('nowhere', inSet('login').path);
    },
  ],
])('%s is kept, and fails --strict', async (_, arrange) => {
  const scene = makeWorkspace();
  await succeed(scene.acme, 'set_create', { name: 'login', repositories: ['api'] });
  arrange(scene);
  const before = describeFolder(scene.acme.path);
  expect((await operate(scene.acme, 'prune')).ok).toBe(true);
  expect((await operate(scene.acme, 'prune', { strict: true })).ok).toBe(false);
  expect(describeFolder(scene.acme.path)).toEqual(before);
});

test.each(LAYOUTS)(
  'for a set whose folders are all gone it drops only our records, which undo writes back: %s',
  async (layout) => {
    const { acme, api, inSet } = makeWorkspace(layout);
    await succeed(acme, 'set_create', { name: 'login' });
    const file = recordFileOf(inSet('login', 'api'));
    const text = readFileSync(file, 'utf8');
    rmSync(inSet('login').path, { recursive: true });
    expect((await call(acme, 'set_list')).sets).toMatchObject([{ name: 'login', state: 'gone' }]);
    await succeed(acme, 'prune');
    expect([existsSync(file), worktreeCount(api), (await call(acme, 'set_list')).sets]).toEqual([false, 1, []]);
    await succeed(acme, 'undo');
    expect(readFileSync(file, 'utf8')).toBe(text);
  },
);

test.each(LAYOUTS)('a moved set keeps its records: %s', async (layout) => {
  const { acme, api, inSet } = makeWorkspace(layout);
  await succeed(acme, 'set_create', { name: 'login', ttl: '0s' });
  const files = ['api', 'web'].map((alias) => recordFileOf(inSet('login', alias)));
  renameSync(inSet('login').path, join(sandbox(), 'installed'));
  api.git('worktree', 'repair', join(sandbox(), 'installed/api'));
  expect(refusalCodes(await operate(acme, 'prune'))).toEqual(['set_moved']);
  expect(files.map(existsSync)).toEqual([true, true]);
});

test.each(LAYOUTS)(
  'a stale record is left alone under a reused path, and does not expire what is there now: %s',
  async (layout) => {
    const { acme, web, inSet } = makeWorkspace(layout);
    const stale = [];
    for (const name of ['again', 'byhand', 'plain']) {
      await succeed(acme, 'set_create', { name, repositories: ['api'], ttl: '0s' });
      stale.push(recordFileOf(inSet(name, 'api')));
      rmSync(inSet(name).path, { recursive: true });
    }
    await succeed(acme, 'set_create', { name: 'again', repositories: ['web'] });
    web.worktree('byhand', { path: inSet('byhand', 'web').path });
    inSet('plain').write({ mine: 'x' });
    const report = await operate(acme, 'prune', { strict: true });
    expect([report.ok, fates(report)]).toEqual([true, { again: 'not_due', byhand: 'no_record', plain: 'path_reused' }]);
    expect(stale.map(existsSync)).toEqual([true, true, true]);
  },
);

test('list and prune start no git for a repository without a linked worktree', async () => {
  const { acme, api, web } = makeWorkspace();
  await succeed(acme, 'set_create', { name: 'old', repositories: ['api'], ttl: '0s' });
  const log = join(sandbox(), 'git.log');
  installProgram('git', `echo "$PWD $GIT_DIR $*" >> '${log}'; exec '${findProgram('git')}' "$@"`);
  await call(acme, 'set_list');
  expect(existsSync(log)).toBe(false);
  expect(fates(await plan(acme, 'prune'))).toEqual({ old: 'taken' });
  expect(readFileSync(log, 'utf8')).toContain(api.path);
  expect(readFileSync(log, 'utf8')).not.toContain(web.path);
});
