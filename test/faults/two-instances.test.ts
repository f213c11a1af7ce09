import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { takeLocks, tryLocks } from '../../main/operations/lock';
import { readSettings } from '../../main/settings/store';
import { collectGarbage, expectSound, landed, landedScene, rewriteTrunk, stateOf } from '../archive/scene';
import { call } from '../support/call';
import { CLI } from '../support/cli';
import { sandbox } from '../support/isolate';
import { succeed } from '../support/operate';
import { describeFolder, makeRepo } from '../support/repo';

/** Starts every call at once, each in a process of its own, on one data folder. */
function together({ path }, ...calls: string[][]) {
  const start = (args) =>
    new Promise((resolve) =>
      execFile(process.execPath, [CLI, '--json', ...args], { cwd: path }, (_error, stdout) =>
        resolve(JSON.parse(stdout)),
      ),
    );
  return Promise.all(calls.map(start));
}

test('cold readings that share the cache and the scratch folder agree with one alone', async () => {
  const { repo } = landedScene();
  for (const name of ['a', 'b']) repo.worktree(name).commit({ 'a.txt': name });
  const judged = ({ rows, train, findings }) => [rows.map(({ verdicts, order }) => [verdicts, order]), train, findings];
  const documents = await together(repo, ['status'], ['status'], ['status']);
  const alone = judged(await call(repo, 'status', { cache: false }));
  for (const document of [...documents, await call(repo, 'status')]) expect(judged(document)).toEqual(alone);
});

test('two clean-ups archive each worktree once, and one undo brings all back', async () => {
  const { repo, cart } = landedScene();
  const worktrees = [cart, landed(repo, 'tax')];
  const before = worktrees.map(stateOf);
  const reports = await together(repo, ['clean', '--yes'], ['clean', '--yes']);
  expect(reports.flatMap(({ results }) => results.map(({ outcome }) => outcome))).toEqual(['done', 'done']);
  expect(worktrees.filter(({ path }) => existsSync(path))).toEqual([]);
  await succeed(repo, 'undo');
  expect(worktrees.map(stateOf)).toEqual(before);
  expectSound(repo);
});

test('changes to the settings from several processes are all kept', async () => {
  const repos = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => makeRepo(null, { name }));
  await together(repos[0], ...repos.map(({ path }) => ['repo', 'add', path]));
  expect((await readSettings()).repositories.map(({ path }) => path).sort()).toEqual(repos.map(({ path }) => path));
});

test.skipIf(!existsSync('/dev/shm'))(
  "a purge from one data folder leaves another's entries their history",
  async () => {
    const drive = mkdtempSync('/dev/shm/agentwt-test-');
    onTestFinished(() => rmSync(drive, { recursive: true, force: true }));
    const useHome = (name) => (process.env.AGENTWT_HOME = join(drive, name));
    const { repo, cart } = landedScene();
    const [before] = [cart, landed(repo, 'tax')].map(stateOf);
    for (const name of ['cart', 'tax']) {
      useHome(name);
      await succeed(repo, 'remove', { targets: [name], delete_branch: true });
    }
    await succeed(repo, 'archive_purge', { ids: ['tax'] });
    rewriteTrunk(repo);
    collectGarbage(repo);

    useHome('cart');
    await succeed(repo, 'archive_restore', { ids: ['cart'] });
    expect(stateOf(cart)).toEqual(before);
    expectSound(repo);
  },
);

test('two data folders take turns on one repository, and leave nothing in it', async () => {
  const repo = makeRepo();
  const [locks, before] = [[join(repo.path, '.git')], describeFolder(repo.path)];
  const release = await takeLocks(locks, 'merge', { cwd: repo.path });
  process.env.AGENTWT_HOME = join(sandbox(), 'other');
  expect(tryLocks(locks, 'migrate')).toBeUndefined();
  release();
  tryLocks(locks, 'migrate')();
  expect(describeFolder(repo.path)).toEqual(before);
});
