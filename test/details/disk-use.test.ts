import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call } from '../support/call';
import { makeRepo } from '../support/repo';

const du = (...parts) => 1024 * Number.parseInt(execFileSync('du', ['-sk', join(...parts)], { encoding: 'utf8' }));

test('agrees with du, and counts as rebuildable only ignored folders on the list', async () => {
  const repo = makeRepo({ '.gitignore': 'node_modules/\ndata/\ninner/\n', 'target/tracked.txt': 'x' });
  const big = () => randomBytes(100_000);
  const tree = repo.worktree('cart').write({ 'web/node_modules/a/b.js': big(), 'data/db': big(), 'target/new': big() });
  const inner = repo.worktree('inner', { path: join(repo.path, 'inner') }).write({ blob: big() });
  expect(await call(repo, 'disk_use', { targets: ['cart', 'main'] })).toEqual({
    rows: [
      { id: tree.path, bytes: du(tree.path), rebuildable_bytes: du(tree.path, 'web/node_modules') },
      { id: repo.path, bytes: du(repo.path) - du(repo.path, '.git') - du(inner.path), rebuildable_bytes: 0 },
    ],
    findings: [],
  });
});

test('a worktree that cannot be read is unknown, and one that is gone is empty', async () => {
  const repo = makeRepo();
  rmSync(join(repo.worktree('broken').path, '.git'));
  rmSync(repo.worktree('gone').path, { recursive: true });
  const { rows, findings } = await call(repo, 'disk_use');
  expect([rows.slice(1).map(({ bytes }) => bytes), findings]).toEqual([[null, 0], [expect.stringContaining('broken')]]);
});
