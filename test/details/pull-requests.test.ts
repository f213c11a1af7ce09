import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { findProgram } from '../../main/details/find-program';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { installProgram } from '../support/programs';
import { makeRepo } from '../support/repo';

afterEach(() => vi.unstubAllEnvs());

const switchOn = (repo) =>
  call(repo, 'change_settings', { changes: { repositories: [{ path: repo.path, pull_requests: true }] } });

/** A stand-in for `gh pr list --state STATE`. Returns how often it has been called. */
function installGh(answers) {
  const log = join(sandbox(), 'gh.log');
  for (const state of ['open', 'closed']) writeFileSync(join(sandbox(), state), JSON.stringify(answers[state] ?? []));
  installProgram('gh', `echo "$*" >> '${log}'; cat '${sandbox()}'/"$4"`);
  return () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').length : 0);
}

const listed = (number, headRefName, rest = {}) => ({
  number,
  title: `Change ${number}`,
  url: `https://example.invalid/pull/${number}`,
  state: 'OPEN',
  isDraft: false,
  isCrossRepository: false,
  headRefName,
  headRefOid: 'f'.repeat(40),
  ...rest,
});

test('asks nothing until it is switched on, then twice for all branches, then from its cache', async () => {
  const repo = makeRepo();
  for (const branch of ['red', 'green', 'slow', 'done', 'reused', 'patch-1']) repo.git('branch', branch);
  const passed = { status: 'COMPLETED', conclusion: 'SUCCESS' };
  const calls = installGh({
    open: [
      listed(1, 'red', { statusCheckRollup: [passed, { state: 'ERROR' }], url: 'javascript:void 0' }),
      listed(2, 'green', { statusCheckRollup: [passed, { state: 'SUCCESS' }], headRefOid: repo.head() }),
      listed(3, 'slow', { statusCheckRollup: [passed, { status: 'QUEUED', conclusion: '' }], isDraft: true }),
      listed(4, 'patch-1', { isCrossRepository: true }),
    ],
    closed: [listed(5, 'done', { state: 'MERGED', headRefOid: repo.head() }), listed(6, 'reused', { state: 'MERGED' })],
  });
  expect((await call(repo, 'pull_requests')).state).toBe('off');
  expect(calls()).toBe(0);

  await switchOn(repo);
  const [{ pull_requests }] = await Promise.all([call(repo, 'pull_requests'), call(repo, 'pull_requests')]);
  expect(pull_requests.map((pr) => [pr.branch, pr.number, pr.state, pr.checks, pr.same_head, !!pr.url])).toEqual([
    ['done', 5, 'merged', undefined, true, true],
    ['green', 2, 'open', 'passing', true, true],
    ['red', 1, 'open', 'failing', false, false],
    ['slow', 3, 'draft', 'pending', false, true],
  ]);
  expect(calls()).toBe(2);
  await call(repo, 'pull_requests', { refresh: true });
  expect(calls()).toBe(4);
});

test('a failure is unknown, with its cause, and is not kept', async () => {
  const repo = makeRepo();
  await switchOn(repo);
  installProgram('gh', 'echo "run gh auth login" >&2; exit 4');
  expect(await call(repo, 'pull_requests')).toMatchObject({
    state: 'unknown',
    findings: [expect.stringContaining('gh auth login')],
  });
  installGh({});
  expect((await call(repo, 'pull_requests')).state).toBe('ready');
});

test('is silent without gh', async () => {
  const repo = makeRepo();
  await switchOn(repo);
  const onlyGit = join(sandbox(), 'only-git');
  mkdirSync(onlyGit);
  symlinkSync(findProgram('git'), join(onlyGit, 'git'));
  vi.stubEnv('PATH', onlyGit);
  expect(await call(repo, 'pull_requests')).toEqual({ state: 'no_gh', pull_requests: [], findings: [] });
});
