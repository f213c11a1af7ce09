import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recoverInterrupted } from '../../main/operations/recovery';
import { callProcedure } from '../../main/procedures';
import { dataPath } from '../../main/system/data-folder';
import { listFolder } from '../../main/system/files';
import { writeFile } from '../support/agents';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { withMount } from '../support/mounts';
import { plan, refusalCodes, succeed } from '../support/operate';
import { installProgram } from '../support/programs';
import { Checkout, makeRepo } from '../support/repo';
import { expectTidy, homeOf, migrate, otherDevice, shop, stateOf, stray } from './scene';

const CP = execFileSync('which', ['cp'], { encoding: 'utf8' }).trim();

test('across devices it is copied and compared, and the original is archived as plain files', async (context) => {
  const device = otherDevice(context);
  const repo = shop();
  const tree = stray(repo, 'fix/cart', join(device, 'cart'));
  execFileSync('sh', ['-c', 'mkdir build && cd build && mkfifo pipe && ln -s ../README.md link && ln ../.env hard'], {
    cwd: tree.path,
  });
  const before = stateOf(tree);
  const written = lstatSync(join(tree.path, '.env')).mtimeMs;
  expect((await call(repo, 'migration_plan')).steps).toMatchObject([{ action: 'copy_and_repair' }]);

  const { steps, results } = await migrate(repo);
  expect(steps[0]).toMatchObject({
    outcome: 'moved',
    diagnostic: { code: 'worktree.cross_device' },
    before: { tree_manifest_digest: expect.any(String) },
    after: steps[0].before,
  });
  const home = homeOf(repo, 'fix/cart');
  expect(stateOf(home)).toEqual(before);
  expect(lstatSync(join(home.path, '.env'))).toMatchObject({ mtimeMs: written, nlink: 2 });
  expect(readdirSync(device)).toEqual(['.agentwt-archive']);
  await expectTidy(repo, device);

  const id = results[0].archive_id;
  expect((await call(repo, 'archive_list')).entries).toMatchObject([{ id, label: 'fix/cart' }]);
  await succeed(repo, 'undo', { id: (await call(repo, 'log')).entries[0].id });
  expect(stateOf(tree)).toEqual(before);
  await succeed(repo, 'archive_restore', { ids: [id] });
  const original = new Checkout(
    join(
      device,
      readdirSync(device).find((name) => name.startsWith('cart-before-move')),
    ),
  );
  expect(original.read('.env')).toBe('KEY=fix/cart\n');
  expect(original.tryGit('status')).toBeUndefined();
});

test.for([
  [
    'a copy that breaks off',
    () => installProgram('cp', `${CP} "$@"; rm "$3/.env"; echo 'No space left on device' >&2; exit 1`),
    'No space left',
  ],
  [
    'a copy with a changed byte',
    () => installProgram('cp', `${CP} "$@"; echo KEY=card > "$3/.env"`),
    'the content of the folder',
  ],
  ['an unwritable archive', () => writeFile(dataPath('archive'), ''), 'archive'],
])('%s leaves the worktree where it was', async ([, arrange, cause], context) => {
  const device = otherDevice(context);
  const repo = shop();
  const tree = stray(repo, 'cart', join(device, 'cart'));
  const before = stateOf(tree);
  arrange();
  expect((await migrate(repo)).steps).toMatchObject([{ outcome: 'failed', message: expect.stringContaining(cause) }]);
  expect(stateOf(tree)).toEqual(before);
  expect(existsSync(homeOf(repo, 'cart').path)).toBe(false);
  await expectTidy(repo, device);
  expect(await recoverInterrupted()).toEqual([]);
});

test('a copy that someone wrote to before it was taken back is kept', async (context) => {
  const repo = shop();
  const tree = stray(repo, 'cart', join(otherDevice(context), 'cart'));
  const before = stateOf(tree);
  const git = execFileSync('which', ['git'], { encoding: 'utf8' }).trim();
  installProgram('git', `[ "$PWD" = ${homeOf(repo, 'cart').path} ] && echo mine > late.txt\nexec ${git} "$@"`);
  const { steps } = await migrate(repo);
  expect(stateOf(tree)).toEqual(before);
  expect(new Checkout(/kept at (.*)\.$/.exec(steps[0].message)[1]).read('late.txt')).toBe('mine\n');
});

test('a cancelled copy leaves no draft', async (context) => {
  const device = otherDevice(context);
  const repo = shop();
  const tree = stray(repo, 'cart', join(device, 'cart'));
  const before = stateOf(tree);
  installProgram('cp', `${CP} "$@"; exec sleep 60`);
  const cancel = new AbortController();
  const running = callProcedure('migrate', { confirm: ['*'] }, { cwd: repo.path, signal: cancel.signal });
  await expect.poll(() => listFolder(`${repo.path}-wt`), { timeout: 20_000 }).toHaveLength(1);
  cancel.abort();
  expect(await running).toMatchObject({ ok: false, moved: 0 });
  expect(stateOf(tree)).toEqual(before);
  await expectTidy(repo, device);
});

test.for(['one device', 'two devices'])(
  'a disk that is full at any point loses nothing, on %s',
  { timeout: 300_000 },
  async (span, context) => {
    const disk = join(sandbox(), 'disk');
    const work = async () => {
      process.env.AGENTWT_HOME = join(disk, 'data');
      const repo = makeRepo(undefined, { name: 'disk/shop' });
      const tree = stray(repo, 'cart', span === 'one device' ? 'disk/cart' : 'cart');
      const [before, home, filler] = [stateOf(tree), homeOf(repo, 'cart'), join(disk, 'filler')];
      let pages = 0;
      for (; !existsSync(home.path); pages++) {
        const { bavail, bsize } = statfsSync(disk);
        writeFileSync(filler, Buffer.alloc((bavail - pages) * bsize));
        const answer = await plan(repo, 'migrate', { confirm: ['*'] }).catch((error) => error.message);
        if (!answer.ok) expect(JSON.stringify(answer)).toMatch(/space/i);
        rmSync(filler);
        await recoverInterrupted();
        expect(stateOf(existsSync(home.path) ? home : tree)).toEqual(before);
        await expectTidy(repo);
      }
      expect(pages).toBeGreaterThan(2);
    };
    await withMount(context, disk, work, ['-t', 'tmpfs', '-o', 'size=4m', 'tmpfs']);
  },
);

test('a mount inside it is never copied', async (context) => {
  const repo = shop();
  const tree = stray(repo, 'cart', join(otherDevice(context), 'cart'));
  await withMount(context, join(tree.path, 'build'), async () => {
    expect(refusalCodes(await migrate(repo))).toEqual(['mount_inside']);
  });
});
