import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dataPath } from '../../main/system/data-folder';
import { measureFolder } from '../../main/system/measure';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { withMount } from '../support/mounts';
import { operate, plan, refusalCodes, succeed } from '../support/operate';
import { Checkout, describeFolder } from '../support/repo';
import { inside, landedScene } from './scene';

test('slim drops only what is ignored, named on the list and free of repositories', async () => {
  const { repo, cart } = landedScene();
  const outside = new Checkout(join(sandbox(), 'outside')).write({ 'keep.txt': 'keep\n' });
  cart.commit({ 'src/target/tracked.txt': 'tracked\n' });
  cart.write({
    'node_modules/a/big.js': randomBytes(300_000),
    'web/node_modules/b.js': '',
    '.venv/.gitignore': '*\n',
    '.venv/lib/site.py': '',
    'patched/node_modules/fork/work.js': '',
    'deploy/target/.env': 'KEY=1\n',
    'new/target/notes.txt': 'untracked\n',
    'vendor/data.bin': 'ignored, but not on the list\n',
  });
  inside(cart, 'patched/node_modules/fork').git('init', '-q');
  symlinkSync(outside.path, join(cart.path, 'node_modules/link'));
  symlinkSync(outside.path, join(cart.path, 'src/node_modules'));
  const dropped = /^\/(node_modules|web\/node_modules|\.venv)/;
  const kept = Object.entries(describeFolder(cart.path)).filter(([path]) => !dropped.test(path));
  await succeed(repo, 'remove', { targets: ['cart'], force: true });
  const [before] = (await call(repo, 'archive_list')).entries;
  expect(before.rebuildable_bytes).toBeGreaterThan(300_000);

  const report = await succeed(repo, 'archive_slim', { ids: [before.id] });
  expect(report.plan.items[0].sections[0].lines.map((line) => line.split(' ')[0])).toEqual([
    'node_modules/',
    '.venv/',
    'web/node_modules/',
  ]);
  expect(report.undoable).toBe(false);
  expect(refusalCodes(await plan(repo, 'undo'))).toEqual(['not_undoable']);
  const [after] = (await call(repo, 'archive_list')).entries;
  expect(after.rebuildable_bytes).toBe(0);
  expect(before.bytes - after.bytes).toBeGreaterThan(290_000);

  const restored = await succeed(repo, 'archive_restore', { ids: [before.id] });
  expect(restored.plan.items[0].sections[0].lines).toHaveLength(3);
  expect(describeFolder(cart.path)).toEqual(Object.fromEntries(kept));
  expect(outside.read('keep.txt')).toBe('keep\n');
});

test('purge leaves nothing, and the removal can no longer be undone', async () => {
  const { repo, cart } = landedScene();
  mkdirSync(Buffer.concat([Buffer.from(`${cart.path}/vendor/`), Buffer.from([0xff, 0xfe]), Buffer.from('/deep')]), {
    recursive: true,
  });
  const { journal_id: id } = await succeed(repo, 'remove', { targets: ['cart'] });
  expect((await plan(repo, 'archive_purge', { ids: ['cart'] })).plan.items[0].sections[0].at_stake).toBe(true);
  expect((await call(repo, 'archive_list')).entries).toHaveLength(1);
  await succeed(repo, 'archive_purge', { ids: ['cart'] });
  expect(readdirSync(dataPath('archive'))).toEqual([]);
  expect(refusalCodes(await plan(repo, 'undo', { id }))).toEqual(['entry_gone']);
});

test('neither slim nor purge reaches into a mount', async (context) => {
  const { repo, cart } = landedScene();
  cart.write({ 'node_modules/a.js': '' });
  await succeed(repo, 'remove', { targets: ['cart'] });
  const mount = new Checkout(
    join((await call(repo, 'archive_list')).entries[0].members[0].files, 'node_modules/cache'),
  );
  await withMount(context, mount.path, async () => {
    mount.write({ 'rows.db': 'rows' });
    expect((await operate(repo, 'archive_slim', { ids: ['cart'] })).results).toEqual([]);
    expect(refusalCodes(await operate(repo, 'archive_purge', { ids: ['cart'] }))).toEqual(['contains_mount']);
    expect(existsSync(join(mount.path, 'rows.db'))).toBe(true);
  });
});

test('a size is what deleting would free', async () => {
  const root = new Checkout(sandbox()).write({
    'store/shared': randomBytes(500_000),
    'own/twice': randomBytes(100_000),
  });
  linkSync(join(root.path, 'store/shared'), join(root.path, 'own/shared'));
  linkSync(join(root.path, 'own/twice'), join(root.path, 'own/again'));
  symlinkSync(join(root.path, 'store'), join(root.path, 'own/link'));
  const { bytes, files } = await measureFolder(join(root.path, 'own'));
  expect([Math.round(bytes / 100_000), files]).toEqual([1, 4]);
});
