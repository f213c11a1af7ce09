import { cpSync, existsSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isProcedureName } from '../../shared/procedures';
import { call, rowOf } from '../support/call';
import { agentwt } from '../support/cli';
import { killAtEachStep } from '../support/crash';
import { sandbox } from '../support/isolate';
import { operate, plan, refusalCodes, selectedIn, succeed } from '../support/operate';
import { Checkout, describeFolder } from '../support/repo';
import {
  adminDirOf,
  blockRecords,
  editRecord,
  LAYOUTS,
  listProjects,
  makeMetaSet,
  makeProject,
  makeWorkspace,
  recordFileOf,
  recordOf,
  worktreeCount,
} from './workspace';

async function withSet(layout?: (typeof LAYOUTS)[number]) {
  const workspace = makeWorkspace(layout);
  await succeed(workspace.acme, 'set_create', { name: 'login' });
  return workspace;
}
type Scene = Awaited<ReturnType<typeof withSet>>;

test.each(LAYOUTS)('the record travels with add, list and status, and there is no store: %s', async (layout) => {
  const { acme, web, inSet } = makeWorkspace(layout);
  await succeed(acme, 'set_create', {
    name: 'login',
    repositories: ['api'],
    branch: 'task/1',
    ttl: '1h',
    meta: { k: 'v' },
  });
  await succeed(inSet('login', 'api'), 'set_add', { name: 'login', repositories: ['web'] });
  expect(recordOf(inSet('login', 'api'))).toMatchObject({ set: inSet('login').path, project: acme.path });
  expect(recordOf(inSet('login', 'web'))).toEqual(recordOf(inSet('login', 'api')));
  expect(readdirSync(process.env.AGENTWT_HOME!).sort()).toEqual(['journal', 'locks']);

  rmSync(process.env.AGENTWT_HOME!, { recursive: true });
  const members = ['api', 'web'].map((alias) => ({ alias, branch: 'task/1' }));
  expect((await call(web, 'set_list')).sets).toMatchObject([
    { name: 'login', state: 'present', record: { ttl_seconds: 3600, custom: { k: 'v' } }, members, blockers: [] },
  ]);
  inSet('login', 'api').commit({ 'a.ts': 'a\n' });
  inSet('login', 'web').write({ 'w.ts': 'w\n' });
  const status = await call(acme, 'set_status', { name: 'login' });
  expect(status.members.map(({ row }) => [row!.verdicts!.state, row!.standing, row!.set!.name])).toEqual([
    ['pending', 'canonical', 'login'],
    ['no_work', 'canonical', 'login'],
  ]);
  const diff = await call(acme, 'set_diff', { name: 'login' });
  expect(diff.members.map((one) => one.diff)).toMatchObject([
    { committed: { files: [{ path: 'a.ts' }] } },
    { uncommitted: { files: [{ path: 'w.ts' }] } },
  ]);
});

test('outside a workspace, a set of named repositories lives under the root in the settings', async () => {
  const [api, web] = [makeProject('api'), makeProject('other/web.git', 'bare')];
  const { results } = await succeed(api, 'set_create', { name: 'login', repositories: ['.', web.path] });
  expect(results[0]!.path).toBe(join(sandbox(), 'home/worktree-sets/login'));
  expect((await call(web, 'set_list')).sets[0]!.members.map(({ alias }) => alias)).toEqual(['api', 'web']);
  await succeed(web, 'set_remove', { name: 'login' });
  expect([worktreeCount(api), worktreeCount(web)]).toEqual([0, 0]);
});

test("with the workspace's own repository, the folder is a worktree that holds the others", async () => {
  const { acme, web, inSet } = makeWorkspace();
  const core = makeProject('acme/web/core');
  listProjects(web, 'core').git('add', '.meta');
  web.git('commit', '-qm', 'List core');
  acme.git('init', '-q', '--template=', '-b', 'main');
  acme.commit({ '.gitignore': '/api\n/web\n' });
  await succeed(acme, 'set_create', { name: 'login' });
  expect(acme.git('status', '--porcelain')).toBe('');
  const { workspace, sets } = await call(inSet('login', 'web', 'core'), 'set_list');
  expect([workspace, sets[0]!.members.map(({ alias }) => alias)]).toEqual([acme.path, ['.', 'api', 'web', 'web/core']]);

  const before = describeFolder(inSet('login').path);
  await succeed(acme, 'set_remove', { name: 'login' });
  expect([existsSync(inSet('login').path), worktreeCount(acme), worktreeCount(core)]).toEqual([false, 0, 0]);
  await succeed(acme, 'undo');
  expect(describeFolder(inSet('login').path)).toEqual(before);
});

describe('creating', () => {
  test('one member that is refused refuses all', async () => {
    const { acme, api, web } = makeWorkspace();
    web.worktree('login');
    expect(refusalCodes(await operate(acme, 'set_create', { name: 'login' }))).toEqual(['branch_already_checked_out']);
    expect(worktreeCount(api)).toBe(0);
    await expect(plan(acme, 'set_create', { name: '../x' })).rejects.toMatchObject({ code: 'invalid_input' });
    await expect(plan(acme, 'set_create', { name: 'x', repositories: ['nope'] })).rejects.toThrow(/no project/);
  });

  test('a record that cannot be written rolls back the whole set, and a retry works', async () => {
    const { acme, api, web, inSet } = makeWorkspace();
    blockRecords(web);
    const { results } = await operate(acme, 'set_create', { name: 'login' });
    expect(results).toMatchObject([{ outcome: 'failed', message: expect.stringContaining('Cannot write the record') }]);
    expect(existsSync(inSet().path)).toBe(false);
    for (const repo of [api, web]) expect([worktreeCount(repo), repo.git('branch')]).toEqual([0, '* main']);

    await succeed(acme, 'set_create', { name: 'login', repositories: ['api'] });
    const added = await operate(acme, 'set_add', { name: 'login', repositories: ['web'] });
    expect(added.results[0]!.message).toContain('Cannot write the record');
    expect(readdirSync(inSet('login').path)).toEqual(['api']);
  });

  test('a create that is killed at any step leaves nothing, or a set that remove takes', async () => {
    await killAtEachStep(() => {
      const { acme, api, web, inSet } = makeWorkspace();
      const check = async () => {
        if (existsSync(inSet('login').path)) await succeed(acme, 'set_remove', { name: 'login', delete_branch: true });
        for (const repo of [api, web]) expect([worktreeCount(repo), repo.git('branch')]).toEqual([0, '* main']);
      };
      return { at: acme, name: 'set_create', input: { name: 'login' }, check };
    });
  }, 180_000);

  test('undo takes back an add, then the set', async () => {
    const { acme, inSet } = makeWorkspace();
    await succeed(acme, 'set_create', { name: 'login', repositories: ['api'] });
    await succeed(acme, 'set_add', { name: 'login', repositories: ['web'] });
    await succeed(acme, 'undo');
    expect(readdirSync(inSet('login').path)).toEqual(['api']);
    await succeed(acme, 'undo');
    expect(existsSync(inSet('login').path)).toBe(false);
  });
});

describe('removing', () => {
  test.each(LAYOUTS)('archives all with the loose files, and a restore brings back the whole: %s', async (layout) => {
    const { acme, api, web, inSet } = await withSet(layout);
    const set = inSet('login').write({ 'notes/plan.md': 'plan', 'api/local.env': 'K' });
    inSet('login', 'web').commit({ 'w.ts': 'w' });
    const before = describeFolder(set.path);
    expect(refusalCodes(await operate(acme, 'set_remove', { name: 'login' }))).toEqual(['not_landed']);
    expect(describeFolder(set.path)).toEqual(before);

    const { results } = await succeed(acme, 'set_remove', { name: 'login', force: true, delete_branch: true });
    expect([existsSync(set.path), worktreeCount(api), web.git('branch')]).toEqual([false, 0, '* main']);
    await succeed(acme, 'archive_restore', { ids: [results[0]!.archive_id!] });
    expect(describeFolder(set.path)).toEqual(before);
    expect((await call(acme, 'set_list')).sets).toMatchObject([{ state: 'present', blockers: [] }]);
  });

  const BLOCKERS: Record<string, (scene: Scene) => unknown> = {
    no_record: ({ inSet }) => ['api', 'web'].forEach((alias) => rmSync(recordFileOf(inSet('login', alias)))),
    other_set: ({ inSet }) => editRecord(inSet('login', 'api'), { set: process.env.HOME }),
    record_unreadable: ({ inSet }) => writeFileSync(recordFileOf(inSet('login', 'api')), '{'),
    records_differ: ({ inSet }) => editRecord(inSet('login', 'api'), { ephemeral: true }),
    locked: ({ api, inSet }) => api.git('worktree', 'lock', inSet('login', 'api').path),
    record_outside_git({ api, inSet }) {
      const copy = new Checkout(join(sandbox(), 'worktrees', 'web'));
      cpSync(adminDirOf(inSet('login', 'api')), copy.path, { recursive: true });
      copy.write({ commondir: adminDirOf(api) });
      inSet('login', 'api').write({ '.git': `gitdir: ${copy.path}\n` });
    },
    path_is_link({ inSet }) {
      renameSync(inSet('login').path, join(sandbox(), 'away'));
      symlinkSync(join(sandbox(), 'away'), inSet('login').path);
    },
  };

  const cases = Object.keys(BLOCKERS).flatMap((code) => LAYOUTS.map((layout) => [code, layout] as const));

  test.each(cases)('no flag passes %s, and prune keeps it: %s', async (code, layout) => {
    const scene = makeWorkspace(layout);
    await succeed(scene.acme, 'set_create', { name: 'login', ttl: '0s' });
    BLOCKERS[code]!(scene);
    const before = describeFolder(scene.acme.path);
    expect(refusalCodes(await operate(scene.acme, 'set_remove', { name: 'login', force: true }))).toEqual([code]);
    expect(refusalCodes(await operate(scene.acme, 'prune'))).toEqual([code]);
    expect(describeFolder(scene.acme.path)).toEqual(before);
  });

  test('a member that became a link is not followed', async () => {
    const { acme, inSet } = await withSet();
    renameSync(inSet('login', 'web').path, join(sandbox(), 'away'));
    symlinkSync(join(sandbox(), 'away'), inSet('login', 'web').path);
    expect((await operate(acme, 'set_remove', { name: 'login', force: true })).ok).toBe(false);
    expect(readdirSync(inSet('login').path)).toEqual(['api', 'web']);
  });

  test('records that change after the plan void it', async () => {
    const { acme, inSet } = await withSet();
    const confirm = selectedIn(await plan(acme, 'set_remove', { name: 'login' }));
    for (const alias of ['api', 'web']) editRecord(inSet('login', alias), { created_at: '2020-01-01T00:00:00Z' });
    expect((await plan(acme, 'set_remove', { name: 'login', confirm })).state).toBe('changed');
  });

  test("an agent in the set's own folder holds the set", async () => {
    const { acme, inSet } = await withSet();
    const session = { pid: process.pid, sessionId: 'a', cwd: inSet('login').path, status: 'busy' };
    new Checkout(process.env.HOME!).write({ [`.claude/sessions/${process.pid}.json`]: JSON.stringify(session) });
    expect(refusalCodes(await operate(acme, 'set_remove', { name: 'login', force: true }))).toEqual(['held']);
  });

  test('a moved set is said to be moved', async () => {
    const { acme, inSet } = await withSet();
    renameSync(inSet('login').path, inSet('renamed').path);
    expect((await call(acme, 'set_list')).sets).toMatchObject([{ name: 'renamed', state: 'moved' }]);
    expect(refusalCodes(await operate(acme, 'set_remove', { name: 'renamed' }))).toEqual(['set_moved']);
    await expect(plan(acme, 'set_remove', { name: 'login' })).rejects.toThrow(/was moved to/);
  });
});

describe('sets that are not ours', () => {
  test('a set without a record is listed and added to, stays unrecorded, and is not removed', async () => {
    const { acme, api, web, inSet } = makeWorkspace();
    api.worktree('byhand', { path: inSet('byhand', 'api').path });
    await succeed(acme, 'set_add', { name: 'byhand', repositories: ['web'] });
    expect(recordOf(inSet('byhand', 'web'))).toBeUndefined();
    expect(refusalCodes(await operate(acme, 'set_remove', { name: 'byhand' }))).toEqual(['no_record']);
    expect(readdirSync(inSet('byhand').path)).toEqual(['api', 'web']);
    expect(rowOf(await call(web, 'status'), 'byhand')).toMatchObject({
      standing: 'canonical',
      set: { name: 'byhand' },
    });
  });

  test('add passes on no record that is in doubt', async () => {
    const { acme, inSet } = await withSet();
    makeProject('acme/docs');
    editRecord(inSet('login', 'web'), { ttl_seconds: 5 });
    await succeed(listProjects(acme, 'api', 'web', 'docs'), 'set_add', { name: 'login', repositories: ['docs'] });
    expect(recordOf(inSet('login', 'docs'))).toBeUndefined();
  });

  test("meta's sets are listed from its records, which are never written", async () => {
    const scene = makeWorkspace();
    const [tree] = makeMetaSet(scene, 'login', { ttl_seconds: 7200, custom: { agent: 'lint' } });
    const record = { made_by: 'meta', expires_at: '2026-09-08T09:00:00.000Z', custom: { agent: 'lint' } };
    expect((await call(scene.acme, 'set_list')).sets).toMatchObject([{ name: 'login', record, blockers: [] }]);
    const { diagnostics } = await call(scene.api, 'topology');
    expect(diagnostics).toEqual([]);
    expect((await plan(scene.api, 'migrate', { ephemeral: true })).plan.items).toEqual([]);
    const admin = adminDirOf(tree!);
    const before = describeFolder(admin);
    rmSync(scene.inSet('login').path, { recursive: true });
    expect((await operate(scene.acme, 'prune')).plan.notes).toEqual([expect.stringMatching(/^Kept: login.*meta's/)]);
    expect(describeFolder(admin)).toEqual(before);
  });
});

test('clean takes a member only with its whole set', async () => {
  const { api, web, inSet } = await withSet();
  for (const alias of ['api', 'web']) inSet('login', alias).commit({ 'login.ts': alias });
  api.squash('login');
  const partly = await operate(api, 'clean');
  expect(partly.plan).toMatchObject({ items: [], notes: [expect.stringMatching(/only as a whole. web: /)] });
  expect(refusalCodes(await operate(api, 'clean', { targets: ['login'] }))).toEqual(['not_landed']);
  web.squash('login');
  await succeed(api, 'clean');
  expect([existsSync(inSet('login').path), api.git('branch'), web.git('branch')]).toEqual([false, '* main', '* main']);
});

test('exec runs its words in each member, on the command line only', async () => {
  const { acme, inSet } = await withSet();
  const printed = agentwt(acme, ['set', 'exec', 'login', '--', 'sh', '-c', 'echo "$PWD $1"', '-', '$(id)']);
  expect(printed).toMatchObject({
    code: 0,
    stdout: `${inSet('login', 'api').path} $(id)\n${inSet('login', 'web').path} $(id)\n`,
  });
  const failing = agentwt(acme, ['--json', 'set', 'exec', 'login', '--', 'grep', 'web', 'README.md']);
  expect(failing.code).toBe(1);
  expect(failing.json().results).toMatchObject([{ code: 1 }, { code: 0, output: 'acme/web\n' }]);
  expect(agentwt(acme, ['--json', 'set', 'exec', 'nope', '--', 'true']).json().error.code).toBe('not_found');
  expect(isProcedureName('set_exec')).toBe(false);
});

describe('a set whose path is taken', () => {
  async function replaced(withOwnRepository: boolean) {
    const scene = makeWorkspace();
    const { acme, inSet } = scene;
    if (withOwnRepository) {
      acme.git('init', '-q', '--template=', '-b', 'main');
      acme.commit({ '.gitignore': '/api\n/web\n' });
    }
    await succeed(acme, 'set_create', { name: 'login' });
    inSet('login', 'api').write({ 'own.env': 'only here' });
    const { results } = await succeed(acme, 'set_remove', { name: 'login' });
    await succeed(acme, 'set_create', { name: 'login' });
    return { ...scene, ids: [results[0]!.archive_id!] };
  }

  test.each([
    [true, 'login-restored'],
    [false, 'login-restored'],
    [true, 'chosen'],
  ])('comes back as one set under another name: with `.` %s, as %s', async (withOwnRepository, name) => {
    const { acme, inSet, ids } = await replaced(withOwnRepository);
    const taker = describeFolder(inSet('login').path);
    const path = name === 'chosen' ? inSet(name).path : undefined;
    const { results } = await succeed(acme, 'archive_restore', { ids, elsewhere: true, path });

    expect(results[0]!.path).toBe(inSet(name).path);
    expect(describeFolder(inSet('login').path)).toEqual(taker);
    expect(inSet(name, 'api').read('own.env')).toBe('only here');
    const members = [...(withOwnRepository ? ['.'] : []), 'api', 'web'].map((alias) => ({ alias }));
    expect((await call(acme, 'set_list')).sets.find((set) => set.name === name)).toMatchObject({
      state: 'present',
      record: { set: inSet(name).path },
      members,
      blockers: [],
    });
    await succeed(acme, 'set_remove', { name });
  });

  test("by a member's stale registration is offered another", async () => {
    const { acme, inSet, ids } = await replaced(false);
    rmSync(inSet('login').path, { recursive: true });
    expect(refusalCodes(await plan(acme, 'archive_restore', { ids }))).toContain('path_taken');
  });
});
