import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statfsSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { newEntryId } from '../../main/archive/manifest';
import { settleEntry, storeEntry } from '../../main/archive/store';
import { readInventory } from '../../main/inventory/inventory';
import { recoverInterrupted } from '../../main/operations/recovery';
import { dataPath } from '../../main/system/data-folder';
import { listFolder } from '../../main/system/files';
import { writeHook } from '../sets/workspace';
import { call } from '../support/call';
import { killAtEachStep, operateInChild } from '../support/crash';
import { sandbox } from '../support/isolate';
import { withMount } from '../support/mounts';
import { operate, plan, succeed } from '../support/operate';
import { Checkout, describeFolder } from '../support/repo';
import { collectGarbage, expectSound, landed, landedScene, messyScene, stateOf } from './scene';

const FORCED = { targets: ['cart'], force: true, delete_branch: true };
const SLOW = 400_000;

/** Whatever is in the archive is restored; then each worktree must be as it was, and the archive empty. */
async function expectNothingLost(repo, worktrees, before) {
  const ids = (await call(repo, 'archive_list', { sizes: false })).entries.map(({ id }) => id);
  if (ids.length > 0) {
    repo.git('prune', '--expire=now');
    await succeed(repo, 'archive_restore', { ids });
  }
  expect(worktrees.map(stateOf)).toEqual(before);
  expectSound(repo);
  expect(listFolder(dataPath('archive'))).toEqual([]);
}

test('a kill at each step of remove', { timeout: SLOW }, async () => {
  const said = [];
  await killAtEachStep(() => {
    const { repo, cart } = messyScene();
    const before = [stateOf(cart)];
    const check = async (recovered) => {
      said.push(...recovered);
      const isThere = existsSync(cart.path);
      expect(Boolean(repo.git('branch', '--list', 'cart'))).toBe(isThere);
      if (recovered.length > 0) expect(recovered[0]).toMatch(isThere ? /Rolled back|changed nothing/ : /[Ff]inished/);
      await expectNothingLost(repo, [cart], before);
    };
    return { at: repo, name: 'remove', input: FORCED, check };
  });
  expect(said.join('\n')).toMatch(/Rolled back the interrupted remove[^]*Finished the interrupted remove/);
});

test('a kill at each step of clean', { timeout: SLOW }, async () => {
  await killAtEachStep(() => {
    const { repo, cart } = landedScene();
    const worktrees = [cart, landed(repo, 'a/tax')];
    const before = worktrees.map(stateOf);
    return { at: repo, name: 'clean', check: () => expectNothingLost(repo, worktrees, before) };
  });
});

test('a kill at each step of a restore by undo', { timeout: SLOW }, async () => {
  await killAtEachStep(async () => {
    const { repo, cart } = messyScene();
    const before = [stateOf(cart)];
    await succeed(repo, 'remove', FORCED);
    collectGarbage(repo);
    return { at: repo, name: 'undo', check: () => expectNothingLost(repo, [cart], before) };
  });
});

test('a kill at each step of slim leaves a rebuildable folder whole or gone', { timeout: SLOW }, async () => {
  await killAtEachStep(async () => {
    const { repo, cart } = landedScene();
    cart.write({ '.env': 'KEY=1\n', 'node_modules/a.js': '', 'node_modules/b.js': '' });
    await succeed(repo, 'remove', { targets: ['cart'] });
    const check = async () => {
      await succeed(repo, 'archive_restore', { ids: ['cart'] });
      expect([0, 2]).toContain(listFolder(join(cart.path, 'node_modules')).length);
      expect(cart.read('.env')).toBe('KEY=1\n');
    };
    return { at: repo, name: 'archive_slim', input: { ids: ['cart'] }, check };
  });
});

test(
  'a kill at each step of purge leaves the entry whole or gone, and its neighbour whole',
  { timeout: SLOW },
  async () => {
    await killAtEachStep(async () => {
      const { repo, cart } = landedScene();
      const before = [stateOf(cart)];
      repo.git('branch', 'old', 'cart');
      await succeed(repo, 'remove', { targets: ['cart', 'old'], delete_branch: true });
      return {
        at: repo,
        name: 'archive_purge',
        input: { ids: ['old'] },
        check: () => expectNothingLost(repo, [cart], before),
      };
    });
  },
);

test(
  'a path that is taken after a crash is not overwritten by the recovery',
  async () => {
    const { repo, cart } = messyScene();
    const { files } = stateOf(cart);
    for (let dieAt = 1; existsSync(cart.path); dieAt++) await operateInChild(repo, 'remove', FORCED, dieAt);
    cart.write({ 'log.txt': 'a process made the path again\n' });
    expect(await recoverInterrupted()).toEqual([expect.stringMatching(/^Finished/)]);
    expect(readdirSync(cart.path)).toEqual(['log.txt']);
    expect(describeFolder((await call(repo, 'archive_list')).entries[0].members[0].files)).toEqual(files);
  },
  SLOW,
);

test(
  'a disk that fills up at any point loses nothing, and a purge works on a full one',
  { timeout: SLOW },
  async (context) => {
    const disk = join(sandbox(), 'disk');
    const work = async () => {
      process.env.AGENTWT_HOME = join(disk, 'data');
      const { repo, cart } = messyScene({ name: 'disk/shop' });
      const before = [stateOf(cart)];
      const filler = join(disk, 'filler');
      const leaveFree = (bytes) => {
        rmSync(filler, { force: true });
        const { bavail, bsize } = statfsSync(disk);
        writeFileSync(filler, Buffer.alloc(bavail * bsize - bytes));
      };
      let failures = 0;
      for (let isDone = false; !isDone; failures++) {
        leaveFree(failures * 4096);
        const answer = await plan(repo, 'remove', { ...FORCED, confirm: ['*'] }).catch((error) => error.message);
        isDone = answer.ok;
        if (!isDone) expect(JSON.stringify(answer)).toMatch(/space/i);
        rmSync(filler);
        await recoverInterrupted();
        await expectNothingLost(repo, [cart], before);
      }
      expect(failures).toBeGreaterThan(3);

      await succeed(repo, 'remove', FORCED);
      leaveFree(0);
      await succeed(repo, 'archive_purge', { ids: ['cart'] });
    };
    await withMount(context, disk, work, ['-t', 'tmpfs', '-o', 'size=4m', 'tmpfs']);
  },
);

test('an archive that cannot be written stops the removal, and says why', async () => {
  const { repo, cart } = messyScene();
  const before = stateOf(cart);
  new Checkout(dataPath()).write({ archive: 'a file is in the way' });
  const { results } = await operate(repo, 'remove', FORCED);
  expect(results).toMatchObject([
    { outcome: 'failed', message: expect.stringMatching(/Cannot archive cart.*Nothing was removed/) },
  ]);
  expect(stateOf(cart)).toEqual(before);
});

test('for a user who is not root: an unwritable archive, and unreadable and read-only folders', async () => {
  const { repo, cart } = landedScene();
  cart.write({ 'vendor/closed/secret': 'secret', 'vendor/read-only/file': '' });
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  new Checkout(dataPath()).write({ 'archive/.keep': '' });
  if (user.uid) execFileSync('chown', ['-R', '65534:65534', sandbox()]);
  chmodSync(join(cart.path, 'vendor/closed'), 0);
  chmodSync(join(cart.path, 'vendor/read-only'), 0o555);
  const asUser = (name, input) => operateInChild(repo, name, input, undefined, user);

  expect((await asUser('remove', { targets: ['cart'] })).plan.items[0].refusals).toMatchObject([
    { code: 'contents_unknown' },
  ]);
  chmodSync(dataPath('archive'), 0o500);
  expect((await asUser('remove', FORCED)).results).toMatchObject([
    { outcome: 'failed', message: expect.stringContaining('EACCES') },
  ]);
  expect(cart.read('a.txt')).toBe('a\n');
  chmodSync(dataPath('archive'), 0o700);
  expect(await asUser('remove', FORCED)).toMatchObject({ ok: true });
  expect(await asUser('archive_purge', { ids: ['cart'] })).toMatchObject({ ok: true });
  expect(readdirSync(dataPath('archive'))).toEqual(['.keep']);
});

test.for([
  ['the data folder is on another device', 'disk', 'disk/shop', 'disk/shop-wt/tax', 'disk'],
  ['the worktree is on a third device', 'disk', 'shop', 'disk/trees/tax', 'disk/trees'],
  ['the repository is itself a mount', 'shop', 'shop', 'shop/vendor/tax', 'shop/.git'],
])('files stay on their device when %s', async ([, mount, name, path, beside], context) => {
  await withMount(context, join(sandbox(), mount), async () => {
    const { repo } = landedScene({ name });
    const tax = landed(repo, 'tax', { path: join(sandbox(), path) });
    const [before, { ino }] = [stateOf(tax), statSync(tax.path)];
    await succeed(repo, 'remove', { targets: ['tax'], delete_branch: true });
    const root = join(sandbox(), beside, '.agentwt-archive');
    const { files } = (await call(repo, 'archive_list')).entries[0].members[0];
    expect([dirname(dirname(dirname(files))), statSync(files).ino, statSync(root).mode & 0o077]).toEqual([
      root,
      ino,
      0,
    ]);
    await expectNothingLost(repo, [tax], [before]);
    expect(existsSync(root)).toBe(false);
  });
});

test('worktrees of several repositories and the folder around them are one entry', async () => {
  const set = new Checkout(join(sandbox(), 'sets/login')).write({ 'notes.md': 'loose\n' });
  const repos = ['shop', 'api'].map((name) => landedScene({ name }).repo);
  const worktrees = repos.map((repo, i) => repo.worktree('login', { path: join(set.path, `member-${i}`) }));
  const before = [describeFolder(set.path), ...worktrees.map(stateOf)];
  const members = await Promise.all(
    worktrees.map(async ({ path }) => {
      const inventory = await readInventory(path);
      return { inventory, label: 'login', worktree: inventory.current, ...inventory.current, deleteBranch: true };
    }),
  );
  await storeEntry(newEntryId(), { operation: 'set', label: 'login', summary: '', members, loose: [set] });
  expect(existsSync(set.path)).toBe(false);
  await succeed(repos[1], 'archive_restore', { ids: ['login'] });
  expect([describeFolder(set.path), ...worktrees.map(stateOf)]).toEqual(before);
});

test('git at work in the worktree while it is being archived brings it back', async () => {
  const { repo, cart } = landedScene();
  const inventory = await readInventory(cart.path);
  const members = [{ inventory, label: 'cart', worktree: inventory.current, ...inventory.current, deleteBranch: true }];
  const id = newEntryId();
  const storing = storeEntry(id, { operation: 'remove', label: 'cart', summary: '', members });
  cart.write({ 'late.txt': 'late\n' }).git('add', 'late.txt');
  const before = [stateOf(cart)];
  await expect(storing).rejects.toMatchObject({ code: 'changed' });
  expect(await settleEntry(id)).toBeUndefined();
  await expectNothingLost(repo, [cart], before);
});

test.skipIf(!existsSync('/dev/shm'))(
  'an interrupted restore waits for a device that is away',
  { timeout: SLOW },
  async () => {
    const drive = mkdtempSync('/dev/shm/agentwt-test-');
    onTestFinished(() => [drive, `${drive}-away`].forEach((path) => rmSync(path, { recursive: true, force: true })));
    const { repo } = landedScene();
    const far = repo.worktree('far', { path: join(drive, 'far') });
    const head = far.commit({ 'far.txt': 'unlanded' });
    far.write({ '.env': 'KEY=1' });
    const { results } = await succeed(repo, 'remove', { ...FORCED, targets: ['far'] });
    writeHook(repo, 'reference-transaction', '[ "$1" = committed ] && rm "$0" && kill -9 0; exit 0');
    expect(await operateInChild(repo, 'archive_restore', { ids: [results[0]!.archive_id] })).toBeUndefined();

    renameSync(drive, `${drive}-away`);
    expect(await recoverInterrupted()).toEqual([expect.stringMatching(/^Cannot yet finish/)]);
    renameSync(`${drive}-away`, drive);
    expect(await recoverInterrupted()).toEqual([expect.stringMatching(/^Finished/)]);
    expect([far.head(), far.read('.env')]).toEqual([head, 'KEY=1']);
  },
);
