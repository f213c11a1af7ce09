import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dataPath } from '../../main/system/data-folder';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { selectNewGit } from '../support/new-git';
import { operate, plan, refusalCodes, succeed } from '../support/operate';
import { Checkout, describeFolder, makeRepo } from '../support/repo';
import {
  collectGarbage,
  expectRoundTrip,
  expectSound,
  landed,
  landedScene,
  messyScene,
  rewriteTrunk,
  stateOf,
} from './scene';

test.for([[[]], [['--object-format=sha256']]])('an entry survives a rewritten trunk and a gc %j', async ([init]) => {
  const { repo, cart, dropped } = messyScene({ init });
  const root = repo.git('rev-list', '--max-parents=0', 'HEAD');
  await expectRoundTrip(repo, cart, { force: true }, () => {
    rewriteTrunk(repo);
    collectGarbage(repo);
    for (const gone of [root, dropped]) expect(repo.tryGit('cat-file', '-t', gone)).toBeUndefined();
    expect(repo.tryGit('config', 'branch.cart.description')).toBeUndefined();
  });
  expect(repo.git('show', `${dropped}:dropped.txt`)).toBe('reset away');
  expect(readdirSync(dataPath('archive'))).toEqual([]);
});

test('with reftable, the reflogs and own refs come back', async (context) => {
  selectNewGit(context);
  const { repo, cart, dropped } = messyScene({ init: ['--ref-format=reftable'] });
  const own = cart.git('commit-tree', '-m', 'own', 'HEAD^{tree}');
  cart.git('update-ref', 'refs/worktree/own', own);
  const before = stateOf(cart);
  await succeed(repo, 'remove', { targets: ['cart'], force: true, delete_branch: true });
  rewriteTrunk(repo);
  collectGarbage(repo);
  await succeed(repo, 'undo');
  const after = stateOf(cart);
  expect({ ...after, reflog: '' }).toEqual({ ...before, reflog: '' });
  expect(after.reflog).toContain(before.reflog);
  expect(cart.git('log', '--no-walk=unsorted', '--format=%H', 'refs/worktree/own', dropped)).toBe(`${own}\n${dropped}`);
  expectSound(repo);
});

test.for([['--depth=1'], ['--filter=blob:none'], ['--shared'], ['--bare']])(
  'a clone made with %s',
  async ([option]) => {
    const source = makeRepo({ 'a.txt': 'old\n' }, { name: 'source' });
    source.commit({ 'a.txt': 'a\n' });
    source.git('config', 'uploadpack.allowFilter', 'true');
    const repo = new Checkout(join(sandbox(), 'clone'));
    source.git('clone', '-q', option, option === '--shared' ? source.path : `file://${source.path}`, repo.path);
    const cart = repo.worktree('cart');
    cart.commit({ 'b.txt': 'b\n' });
    cart.write({ 'c.txt': 'staged\n' }).git('add', 'c.txt');
    await expectRoundTrip(repo, cart, { force: true }, () => {
      if (option === '--bare' || option.startsWith('--filter')) return;
      repo.git('remote', 'set-head', 'origin', '--delete');
      repo.git('remote', 'remove', 'origin');
      rewriteTrunk(repo);
      if (option !== '--shared') return;
      collectGarbage(repo);
      repo.git('repack', '-qad');
      rmSync(join(repo.path, '.git/objects/info/alternates'));
    });
  },
);

test('entries share one history, which grows only by what is new and leaves with the last of them', async () => {
  const repo = makeRepo({ big: randomBytes(2_000_000) });
  repo.commit({ big: null });
  for (const name of ['a', 'b', 'c', 'd']) {
    landed(repo, name);
    await succeed(repo, 'remove', { targets: [name], delete_branch: true });
    collectGarbage(repo);
  }
  const { entries, history_bytes: history } = await call(repo, 'archive_list');
  expect(entries.map(({ label }) => label)).toEqual(['d', 'c', 'b', 'a']);
  expect(history).toBeGreaterThan(2_000_000);
  expect(entries.reduce((sum, { bytes }) => sum + bytes, history)).toBeLessThan(3_000_000);

  await succeed(repo, 'archive_purge', { ids: ['a', 'b', 'c'] });
  rewriteTrunk(repo);
  collectGarbage(repo);
  await succeed(repo, 'archive_restore', { ids: ['d'] });
  expectSound(repo);
  expect(readdirSync(dataPath('archive'))).toEqual([]);
});

test('a taken path or branch is never overwritten, and another is offered', async () => {
  const { repo, cart } = messyScene();
  const before = stateOf(cart);
  await succeed(repo, 'remove', { targets: ['cart'], force: true, delete_branch: true });
  const newcomer = repo.worktree('cart');
  const { settings: _settings, ...untouched } = stateOf(newcomer);

  const refused = await operate(repo, 'undo');
  expect(refused.plan.items[0].refusals).toMatchObject([{ code: 'branch_taken', passed_by: 'elsewhere' }]);
  expect(refused.results[0].message).toContain('cart-restored');

  const { results } = await succeed(repo, 'undo', { elsewhere: true });
  expect(results[0].path).toBe(`${cart.path}-restored`);
  const { head, status, staged, reflog } = before;
  expect(stateOf(new Checkout(results[0].path))).toMatchObject({
    head,
    status,
    staged,
    branch: 'refs/heads/cart-restored',
  });
  expect(repo.git('reflog', 'cart-restored').split('\n')).toHaveLength(reflog.split('\n').length);
  expect(stateOf(newcomer)).toMatchObject(untouched);
  expectSound(repo);
});

test('even an empty folder takes the path; a chosen path gets its submodules and hooks reconnected', async () => {
  const { repo } = landedScene();
  const library = makeRepo({ 'lib.txt': 'lib\n' }, { name: 'library' });
  library.git('submodule', 'add', '-q', makeRepo({ 'deep.txt': 'deep\n' }, { name: 'deep' }).path, 'deep');
  library.commit();
  const tax = repo.worktree('tax');
  tax.git('submodule', 'add', '-q', library.path, 'libs/library');
  tax.git('submodule', 'update', '-q', '--init', '--recursive');
  tax.commit();
  repo.git('config', 'extensions.worktreeConfig', 'true');
  tax.git('config', '--worktree', 'core.hooksPath', join(tax.path, 'hooks'));
  await succeed(repo, 'remove', { targets: ['tax'], force: true });
  mkdirSync(tax.path);
  expect(refusalCodes(await plan(repo, 'archive_restore', { ids: ['tax'] }))).toEqual(['path_taken']);

  repo.worktree('other', { path: join(sandbox(), 'takes-the-id/tax') });
  const moved = new Checkout(join(sandbox(), 'far/down/here'));
  await succeed(repo, 'archive_restore', { ids: ['tax'], path: moved.path });
  expect(moved.git('status', '--porcelain', '--branch')).toBe('## tax');
  const deep = join(moved.path, 'libs/library/deep');
  expect(new Checkout(deep).git('rev-parse', '--show-toplevel')).toBe(deep);
  expect(moved.git('config', 'core.hooksPath')).toBe(join(moved.path, 'hooks'));
  expect(readdirSync(tax.path)).toEqual([]);
});

test('two entries of one worktree do not compete for its place', async () => {
  const { repo } = landedScene();
  const remove = async () =>
    (await succeed(repo, 'remove', { targets: ['cart'], delete_branch: true })).results[0].archive_id;
  const ids = [await remove()];
  repo.worktree('cart');
  ids.push(await remove());
  await expect(plan(repo, 'archive_restore', { ids: ['cart'] })).rejects.toMatchObject({ code: 'ambiguous_target' });
  await succeed(repo, 'archive_restore', { ids, elsewhere: true });
  expect(repo.git('worktree', 'list')).toMatch(/\[cart\][^]*\[cart-restored\]/);
});

test('undoing a restore archives it again', async () => {
  const { repo, cart } = landedScene();
  await succeed(repo, 'remove', { targets: ['cart'], delete_branch: true });
  await succeed(repo, 'archive_restore', { ids: ['cart'] });
  await succeed(repo, 'undo');
  expect([existsSync(cart.path), repo.git('branch', '--list', 'cart')]).toEqual([false, '']);
  expect((await call(repo, 'archive_list')).entries).toHaveLength(1);
});

test('an entry is private, has a readable diff, and can be recovered as the manual says', async () => {
  const { repo, cart } = messyScene();
  const { reflog: _reflog, settings: _settings, ...before } = stateOf(cart);
  await succeed(repo, 'remove', { targets: ['cart'], force: true, delete_branch: true });
  rewriteTrunk(repo);
  collectGarbage(repo);
  const [entry] = (await call(repo, 'archive_list')).entries;
  expect(statSync(entry.path).mode & 0o077).toBe(0);
  expect(readFileSync(entry.members[0].diff, 'utf8')).toMatch(
    /Add more[^]*\+unlanded[^]*\+staged[^]*\+edited[^]*new\.txt/,
  );

  const [member] = JSON.parse(readFileSync(join(entry.path, 'entry.json'), 'utf8')).members;
  const manual = readFileSync(join(import.meta.dirname, '../../docs/safety.md'), 'utf8');
  const values = {
    HISTORY: member.history,
    PART: member.part,
    BRANCH: member.branch.name,
    COMMIT: member.head,
    FOLDER_FROM: member.folder.from,
    FOLDER_TO: member.folder.to,
    ADMIN_FROM: member.admin.from,
    ADMIN_TO: member.admin.to,
  };
  const recipe = /## Recovering by hand[^]*?```sh\n([^]*?)```/.exec(manual)[1];
  execFileSync('sh', ['-ec', recipe], { cwd: repo.path, env: { ...process.env, ...values }, stdio: 'pipe' });
  expect(stateOf(cart)).toMatchObject(before);
  expectSound(repo);
});

test('a damaged entry hides no other, and one whose repository is gone says so', async () => {
  const { repo } = landedScene();
  landed(repo, 'tax');
  const { results } = await succeed(repo, 'remove', { targets: ['cart', 'tax'] });
  new Checkout(dataPath('archive', results[0].archive_id)).write({ 'entry.json': '{"id"' });
  rmSync(repo.path, { recursive: true });
  const outside = { path: sandbox() };
  expect(await call(outside, 'archive_list')).toMatchObject({
    entries: [{ label: 'tax' }],
    findings: [expect.stringContaining('entry.json')],
  });
  expect(refusalCodes(await plan(outside, 'archive_restore', { ids: ['tax'] }))).toEqual(['repository_gone']);
  await expect(plan(outside, 'archive_purge', { ids: ['../..'] })).rejects.toMatchObject({ code: 'not_found' });
});

test('a copy of the data folder has entries of its own', async () => {
  const { repo, cart } = messyScene();
  const before = stateOf(cart);
  await succeed(repo, 'remove', { targets: ['cart'], force: true, delete_branch: true });
  const copies = ['purged', 'restored'].map((name) => join(sandbox(), name));
  const original = dataPath('archive');
  const untouched = describeFolder(original);
  for (const copy of copies) cpSync(dataPath(), copy, { recursive: true });
  collectGarbage(repo);
  process.env.AGENTWT_HOME = copies[0];
  await succeed(repo, 'archive_purge', { ids: ['cart'] });
  process.env.AGENTWT_HOME = copies[1];
  await succeed(repo, 'archive_restore', { ids: ['cart'] });
  expect(stateOf(cart)).toEqual(before);
  expect(describeFolder(original)).toEqual(untouched);
});

test('the undo of a restore offers no flag, as it takes none', async () => {
  const { repo } = messyScene();
  const { results } = await succeed(repo, 'remove', { targets: ['cart'], force: true });
  await succeed(repo, 'archive_restore', { ids: [results[0].archive_id!] });
  const { refusals } = (await plan(repo, 'undo')).plan.items[0];
  expect(refusals.map(({ code, passed_by }) => [code, passed_by])).toContainEqual(['uncommitted', undefined]);
});
