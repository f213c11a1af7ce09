import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { readDiff } from '../../main/git/patches';
import { EventStreams } from '../../main/hosts/http/event-streams';
import { call, rowOf } from '../support/call';
import { agentwt } from '../support/cli';
import { sandbox } from '../support/isolate';
import { makeRepo } from '../support/repo';

const numbered = (length: number) => Array.from({ length }, (_, n) => `file-${n}`);
const capped = (at, ...args) =>
  agentwt(at, ['--json', ...args], { env: { NODE_OPTIONS: '--max-old-space-size=256' } }).json();

/** One commit on `branch` for each list of files, in which each file holds the branch's name. */
function importCommits(repo, branch: string, commits: string[][]) {
  const script = commits.map(
    (files, n) =>
      `commit refs/heads/${branch}\ncommitter T <t@example.invalid> ${2e9 + n} +0000\ndata 0\n` +
      (n === 0 ? `from ${repo.head()}\n` : '') +
      files.map((file) => `M 100644 inline ${file}\ndata <<END\n${branch}\nEND\n`).join(''),
  );
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.path, input: script.join('') });
}

test('a branch of 501 commits is judged, and so is its squash', () => {
  const repo = makeRepo();
  importCommits(
    repo,
    'long',
    numbered(501).map((file) => [file]),
  );
  repo.commit({ 'later.txt': '' });
  expect(rowOf(capped(repo, 'status'), 'long')).toMatchObject({
    verdicts: { state: 'pending' },
    unsafe_reasons: [{ code: 'not_landed' }],
  });
  repo.squash('long');
  expect(rowOf(capped(repo, 'status'), 'long').verdicts.state).toBe('integrated');
});

test('a diff of 3,001 files says that it leaves one out', async () => {
  const repo = makeRepo();
  importCommits(repo, 'wide', [numbered(3001)]);
  const { files, more_files } = await readDiff({ cwd: repo.path }, 'main', 'wide');
  expect([files.filter(({ patch }) => patch).length, more_files]).toEqual([3000, 1]);
});

test('one file, character or byte too many is refused, with the limit', () => {
  const repo = makeRepo();
  const refusal = (...args) => JSON.stringify(capped(repo, ...args).error);
  expect(refusal('check', ...numbered(200))).toBeUndefined();
  expect(refusal('check', ...numbered(201))).toContain('200');
  expect(refusal('create', 'cart', '--meta', `a=${'x'.repeat(2001)}`)).toContain('2000');
  expect(refusal('set', 'create', 'x'.repeat(101), '--repo', '.')).toContain('100');
  repo.write({ '.ai/repo/policy.yaml': '#'.repeat(2 ** 20 + 1) });
  expect(refusal('uncommitted')).toContain('1 MiB');
});

test('a scan goes five folders down', async () => {
  for (const name of ['code/1/2/3/4/found', 'code/1/2/3/4/5/missed']) {
    makeRepo(null, { name });
  }
  const { repositories } = await call({ path: sandbox() }, 'scan_folder', { path: 'code' });
  expect(repositories.map(({ name }) => name)).toEqual(['found']);
});

test('the 33rd window is refused', () => {
  const streams = new EventStreams();
  for (let open = 0; open < 32; open++) streams.open();
  expect(() => streams.open()).toThrow('Too many windows');
});
