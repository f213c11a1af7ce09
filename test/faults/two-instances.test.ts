import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readSettings } from '../../main/settings/store';
import { expectSound, landed, landedScene, stateOf } from '../archive/scene';
import { call } from '../support/call';
import { CLI } from '../support/cli';
import { succeed } from '../support/operate';
import { makeRepo } from '../support/repo';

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
