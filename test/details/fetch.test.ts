import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../support/call';
import { makeRepo } from '../support/repo';

function withOrigin() {
  const origin = makeRepo(undefined, { name: 'origin' });
  const repo = makeRepo();
  repo.git('remote', 'add', 'origin', '../origin');
  return { origin, repo };
}

test('fetches on request only, and tells when', async () => {
  const { origin, repo } = withOrigin();
  expect(await call(repo, 'last_fetch')).toEqual({ remotes: ['origin'] });
  const { fetched_at } = await call(repo, 'fetch');
  expect(Date.now() - Date.parse(fetched_at)).toBeLessThan(60_000);
  expect(repo.head('origin/main')).toBe(origin.head());
});

test("counts a linked worktree's fetch, and no failed one", async () => {
  const { origin, repo } = withOrigin();
  repo.git('remote', 'set-url', 'origin', origin.path);
  const tree = repo.worktree('a');
  tree.git('fetch', '-q');
  expect((await call(repo, 'last_fetch')).fetched_at).toBeDefined();
  rmSync(origin.path, { recursive: true });
  tree.tryGit('fetch');
  await expect(call(repo, 'fetch')).rejects.toMatchObject({ code: 'git_failed' });
  expect((await call(repo, 'last_fetch')).fetched_at).toBeUndefined();
});

test('moves no local branch and prunes nothing, even as a mirror', async () => {
  const { origin, repo } = withOrigin();
  origin.commit({ 'a.txt': 'a' });
  origin.git('branch', 'shared');
  repo.git('branch', 'shared');
  repo.git('branch', 'mine');
  repo.git('tag', 'my-tag');
  repo.git('config', 'remote.origin.fetch', '+refs/heads/*:refs/heads/*');
  for (const key of ['fetch.prune', 'fetch.pruneTags']) repo.git('config', key, 'true');
  const before = repo.git('for-each-ref', 'refs/heads', 'refs/tags');
  await call(repo, 'fetch');
  expect(repo.git('for-each-ref', 'refs/heads', 'refs/tags')).toBe(before);
  expect(repo.head('origin/shared')).toBe(origin.head());
});

test('says so when there is no remote', async () => {
  await expect(call(makeRepo(), 'fetch')).rejects.toMatchObject({ code: 'no_remote' });
});
