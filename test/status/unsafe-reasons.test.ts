import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, rowOf } from '../support/call';
import { makeRepo } from '../support/repo';

const codesOf = async (repo, label) => rowOf(await call(repo, 'status'), label).unsafe_reasons.map(({ code }) => code);

test('noise is safe until the list is changed, and a checkout inside noise never is', async () => {
  const repo = makeRepo();
  const work = repo.worktree('x').write({ '.idea/a.xml': '', '.claude/notes': '', 'src/.DS_Store': '' });
  expect(await codesOf(repo, 'x')).toEqual([]);

  work.git('init', '-q', '.claude/tools');
  expect(await codesOf(repo, 'x')).toEqual(['nested_checkout']);

  await call(repo, 'change_settings', { changes: { noise: ['.claude/'] } });
  expect(await codesOf(repo, 'x')).toEqual(['uncommitted', 'nested_checkout']);
});

test('an untracked file counts though git is told not to show it, and tracked noise counts too', async () => {
  const repo = makeRepo({ '.claude/settings.json': '{}' });
  repo.git('config', 'status.showUntrackedFiles', 'no');
  repo.worktree('x').write({ draft: '' });
  repo.worktree('y').write({ '.claude/settings.json': '{"a":1}' });
  expect([await codesOf(repo, 'x'), await codesOf(repo, 'y')]).toEqual([['uncommitted'], ['uncommitted']]);
});

test('each other reason has its own code', async () => {
  const repo = makeRepo({ '.gitignore': 'inner\n' });
  repo.git('branch', 'develop');
  repo.git('worktree', 'lock', repo.worktree('locked').path);
  repo.worktree('bisecting').git('bisect', 'start');
  repo.worktree('inner', { path: join(repo.worktree('outer').path, 'inner') });
  rmSync(repo.worktree('gone').path, { recursive: true });
  rmSync(join(repo.worktree('severed').path, '.git'));

  const { rows } = await call(repo, 'status');
  expect(Object.fromEntries(rows.map((row) => [row.label, row.unsafe_reasons.map(({ code }) => code).join()]))).toEqual(
    {
      main: 'primary',
      develop: 'base_branch',
      locked: 'locked',
      bisecting: 'in_progress',
      outer: 'contains_worktree',
      inner: '',
      gone: 'missing',
      severed: 'unreadable',
    },
  );
});
