import { expect, test } from 'vitest';
import { call, rowOf } from '../support/call';
import { makeRepo } from '../support/repo';

test('counts each kind of change in each worktree, and noise apart', async () => {
  const repo = makeRepo({ a: 'a\n', b: 'b\n' });
  for (const name of ['one', 'two', 'three']) repo.worktree(name);
  const busy = repo.worktree('busy').write({ a: 'staged\n' });
  busy.git('add', 'a');
  busy.write({ b: 'edited\n', 'new/x y': '', 'new/z': '', '.idea/workspace.xml': '', 'new/.DS_Store': '' });

  const status = await call(repo, 'status');

  expect(rowOf(status, 'busy').dirty).toEqual({
    staged: 1,
    unstaged: 1,
    untracked: 2,
    conflicted: 0,
    clean: false,
    noise: 2,
  });
  expect(status.rows.filter((row) => row.dirty?.clean)).toHaveLength(4);
});
