import { execFile, spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { call, rowOf } from '../support/call';
import { sandbox } from '../support/isolate';
import { describeFolder, lines, makeRepo } from '../support/repo';

function busyRepository(prepare = (_repo) => {}) {
  const repo = makeRepo({ a: lines(), b: lines({ 1: 'b' }), untouched: '' }, { name: 'all/shop' });
  prepare(repo);
  repo.worktree('landed').commit({ a: lines({ 3: 'landed' }) });
  repo.worktree('one').commit({ b: lines({ 1: 'one' }) });
  const dirty = repo.worktree('dirty').write({ b: lines({ 1: 'dirty' }), 'new/file.bin': 'new\n' });
  repo.commit({ a: lines({ 20: 'trunk' }) });
  repo.git('revert', '--no-edit', repo.squash('landed'));
  // Plain `git status` would now rewrite the index.
  utimesSync(join(dirty.path, 'untouched'), 1, 1);
  return { repo, dirty };
}

async function expectNoTrace(repo) {
  const before = describeFolder(join(sandbox(), 'all'));
  const status = await call(repo, 'status');
  await call(repo, 'conflict', { target: 'one', other: 'dirty' });
  expect(describeFolder(join(sandbox(), 'all'))).toEqual(before);
  expect(rowOf(status, 'landed').verdicts?.state).toBe('reverted');
  expect(rowOf(status, 'one').order?.conflicts_with).toMatchObject([{ paths: ['b'], uncommitted: true }]);
  expect(readdirSync(join(process.env.AGENTWT_HOME!, 'cache/scratch'))).toEqual([]);
}

test('judging changes no byte, and runs no hook, monitor or text conversion', async () => {
  const { repo, dirty } = busyRepository();
  dirty.git('update-index', '--split-index');
  const program = `#!/bin/sh\ntouch '${repo.path}/ran'\n`;
  for (const hook of ['post-index-change', 'reference-transaction', 'monitor']) {
    repo.write({ [`.git/hooks/${hook}`]: program });
    chmodSync(join(repo.path, '.git/hooks', hook), 0o755);
  }
  repo.write({ '.git/info/attributes': '* diff=convert\n' });
  repo.git('config', 'diff.convert.textconv', join(repo.path, '.git/hooks/monitor'));
  repo.git('config', 'diff.convert.cachetextconv', 'true');
  repo.git('config', 'core.fsmonitor', join(repo.path, '.git/hooks/monitor'));
  repo.git('config', 'core.splitIndex', 'true');
  await expectNoTrace(repo);
});

test('judging stores nothing through Git LFS', async ({ skip }) => {
  skip(spawnSync('git', ['lfs', 'version']).status !== 0, 'Git LFS is not installed');
  const { repo, dirty } = busyRepository((fresh) => {
    fresh.git('lfs', 'install', '--local');
    fresh.commit({ '.gitattributes': '*.bin filter=lfs -text\n', 'model.bin': 'aaa' });
  });
  dirty.write({ 'model.bin': 'bbb' });
  await expectNoTrace(repo);
});

test('judging never makes a concurrent git add fail', async () => {
  const { repo, dirty } = busyRepository();
  const adding = new AbortController();
  const judging = (async () => {
    let readings = 0;
    for (; !adding.signal.aborted || readings === 0; readings++) await call(repo, 'status', { cache: false });
  })();
  try {
    for (let i = 0; i < 100; i++) {
      dirty.write({ counter: `${i}\n` });
      utimesSync(join(dirty.path, 'untouched'), i, i);
      await promisify(execFile)('git', ['add', 'counter'], { cwd: dirty.path });
    }
  } finally {
    adding.abort();
    await judging;
  }
  expect(dirty.git('show', ':counter')).toBe('99');
});

test('what a crashed run left in the scratch folder is cleared', async () => {
  const { repo } = busyRepository();
  repo.write({ [`../../data/cache/scratch/${spawnSync('true').pid}-left/objects/x`]: 'x' });
  await expectNoTrace(repo);
});

test('a damaged cache gives the same answers as none', async () => {
  const { repo } = busyRepository();
  const cli = () =>
    spawnSync(process.execPath, [join(import.meta.dirname, '../../dist/cli/agentwt.cjs'), 'status', '--json'], {
      cwd: repo.path,
      encoding: 'utf8',
    }).stdout;
  const cold = JSON.parse(cli());
  const tables = join(process.env.AGENTWT_HOME!, 'cache/tables');
  expect(readdirSync(tables).length).toBeGreaterThan(2);
  for (const name of readdirSync(tables)) {
    writeFileSync(
      join(tables, name),
      readFileSync(join(tables, name), 'utf8').replaceAll('false', 'true').replaceAll('found', 'fund'),
    );
  }
  expect(JSON.parse(cli())).toEqual(cold);
});
