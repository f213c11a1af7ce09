import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { backdate, startProcess, writeFile } from '../support/agents';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { describeFolder, makeRepo } from '../support/repo';
import { look } from './support';

const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();
const STATE = '.ai/local/state';
const POLICY = '.ai/repo/policy.yaml';

function edited(repo, branch, hours) {
  const tree = repo.worktree(branch).write({ 'new.txt': 'new' });
  backdate(join(tree.path, 'new.txt'), hours);
  return tree;
}

test('work is abandoned, recent or held, in that order and the oldest first', async () => {
  const repo = makeRepo().write({ 'own.txt': 'never listed' });
  await startProcess(edited(repo, 'held', 200).path);
  edited(repo, 'recent', 2);
  edited(repo, 'old', 20).write({ 'README.md': 'just now' });
  const deleted = repo.worktree('older').write({ 'README.md': null });
  backdate(join(deleted.git('rev-parse', '--absolute-git-dir'), 'index'), 72);
  backdate(join(repo.worktree('noisy').write({ '.idea/x': '' }).path, '.idea/x'), 99);

  const report = await call(repo, 'uncommitted');
  expect(report.worktrees.map(({ label, standing, age, paths }) => [label, standing, age, paths])).toEqual([
    ['older', 'abandoned', '3d', 1],
    ['old', 'abandoned', '20h', 2],
    ['recent', 'recent', '2h', 1],
    ['held', 'held', '8d', 1],
  ]);
  expect(report.worktrees[3]).toMatchObject({ process_inside: true, held_by: [expect.stringMatching(/^cat \(pid/)] });
  expect(report.tallies).toEqual({ measured: 5, uncommitted: 4, held: 1, recent: 1, abandoned: 2 });
  expect(report.threshold).toEqual({ declared: '12h', seconds: 43_200, source: 'settings' });
});

test('the option comes before the policy, and a malformed one of either names its cause', async () => {
  const repo = makeRepo().write({ [POLICY]: 'session:\n  stranded_after: 30m\n' });
  edited(repo, 'cart', 1);
  expect(await call(repo, 'uncommitted')).toMatchObject({
    threshold: { seconds: 1800, source: 'session.stranded_after' },
    tallies: { abandoned: 1 },
  });
  await expect(call(repo, 'uncommitted', { older_than: '5' })).rejects.toMatchObject({ code: 'invalid_input' });

  for (const [content, cause] of [
    ['session:\n  stranded_after: soon\n', '"soon"'],
    ['session:\n\tstranded_after: 1h\n', 'line 2'],
    [Buffer.from('\uFEFFsession:\n  stranded_after: 1h\n', 'utf16le'), 'UTF-8'],
  ] as const) {
    repo.write({ [POLICY]: content });
    await expect(call(repo, 'uncommitted')).rejects.toThrow(cause);
    expect((await look(repo)).findings.join()).toContain(cause);
  }
  expect(await call(repo, 'uncommitted', { older_than: '1d' })).toMatchObject({
    threshold: { source: 'older_than' },
    tallies: { recent: 1 },
  });
});

describe.for([
  ['clean', (text) => text],
  ['with a byte order mark', (text) => `\uFEFF${text}`],
  ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['with empty lines and trailing spaces', (text) => `\n\n${text.replaceAll('\n', '  \n\n')}`],
] as const)('files saved %s', ([, saved]) => {
  test('give the same tasks, episodes and threshold', async () => {
    const repo = makeRepo({ '.gitignore': '.ai/local\n', [POLICY]: saved('session:\n  stranded_after: 5h\n') });
    writeFile(join(sandbox(), 'data/settings.json'), saved('{\n"noise": ["skip"]\n}\n'));
    const episode = (id, started) => saved(`session_id: ${id}\nstarted_at: ${started}\n`);
    edited(repo, 'task', 50).write({ [`${STATE}/current.yaml`]: saved('id: 007\noutcome: active\n'), skip: '' });
    edited(repo, 'episode', 40).write({
      [`${STATE}/sessions-open/a.yaml`]: episode('s-1', hoursAgo(30)),
      [`${STATE}/ledger.jsonl`]: saved(`{"session":"s-1","ts":"${hoursAgo(1)}"}\n{"session":"s-1","ts":"20`),
    });
    edited(repo, 'over', 30).write({
      [`${STATE}/current.yaml`]: saved('id: t-2\noutcome: completed\n'),
      [`${STATE}/sessions-open/a.yaml`]: episode('s-2', hoursAgo(6)),
      [`${STATE}/sessions-open/b.yaml`]: episode('s-3', 'some day'),
      [`${STATE}/sessions-open/c.yaml`]: saved('owner: nobody\n'),
      [`${STATE}/ledger.jsonl`]: saved(`{"session":"s-22","ts":"${hoursAgo(0)}"}\n`),
    });

    const { worktrees, threshold, findings } = await call(repo, 'uncommitted');
    expect([threshold.declared, findings]).toEqual(['5h', []]);
    expect(worktrees).toMatchObject([
      { label: 'over', standing: 'abandoned', episodes: [{ id: 's-2', stranded: true }, { id: 's-3' }] },
      { label: 'task', standing: 'held', task: '007', held_by: ['Task 007'], paths: 1 },
      { label: 'episode', standing: 'held', held_by: ['Episode s-1'] },
    ]);
    expect(worktrees[0].episodes[1]).toEqual({ id: 's-3' });
  });
});

test.for(['id: [t-1\n', 'id: t-1\noutcome: actve\n', ''])('the task record %j may be active', async (content) => {
  const repo = makeRepo().write({ [`${STATE}/current.yaml`]: content });
  const { at, findings } = await look(repo);
  expect([at(repo), findings]).toMatchObject([[{ status: 'unknown' }], [expect.stringContaining('current.yaml')]]);
});

describe('the rescue command', () => {
  async function rescue(repo, tree) {
    const state = () => [describeFolder(tree.path), describeFolder(tree.git('rev-parse', '--absolute-git-dir'))];
    const before = state();
    const [{ remedy }] = (await call(repo, 'uncommitted')).worktrees;
    execFileSync('sh', ['-c', remedy], { cwd: '/', stdio: 'pipe' });
    expect(state()).toEqual(before);
    return repo.git('for-each-ref', '--format=%(refname)', 'refs/heads/rescue/', 'refs/heads/rescued/');
  }

  test('pushes all the work under any name, and disturbs nothing', async () => {
    const repo = makeRepo({ gone: 'gone', twice: 'first', '.gitignore': '.env\n' });
    const remote = makeRepo(null, { name: 'remote', init: ['--bare'] });
    repo.git('remote', 'add', 'origin', remote.path);
    const tree = repo.worktree("it's/$(touch${IFS}x)é", { path: join(sandbox(), "a 'b'\n$HOME") });
    tree.write({ twice: 'staged' }).git('add', 'twice');
    tree.write({ twice: 'last', gone: null, '-rf *\n"': 'odd', '.env': 'secret', '.claude/settings.json': '{}' });
    writeFileSync(Buffer.concat([Buffer.from(`${tree.path}/`), Buffer.from([0xe9])]), 'latin');
    tree.git('init', '-q', 'nested');

    const ref = await rescue(repo, tree);
    expect(ref).toMatch(/^refs\/heads\/rescue\/it-s---touch--IFS-x---\d{8}$/);
    expect(remote.git('ls-tree', '-r', '--name-only', ref).split('\n')).toEqual([
      '"-rf *\\n\\""',
      '.gitignore',
      'twice',
      '"\\351"',
    ]);
    expect([remote.git('show', `${ref}:twice`), remote.git('show', `${ref}^:twice`)]).toEqual(['last', 'staged']);

    const first = remote.head(ref);
    await rescue(repo, tree.write({ twice: 'later' }));
    expect(remote.git('rev-list', ref)).toContain(first);
    expect(remote.git('show', `${ref}:twice`)).toBe('later');
  });

  test('works in a conflict, with no remote, beside a branch named rescue', async () => {
    const repo = makeRepo();
    const tree = repo.worktree('rescue');
    tree.commit({ 'README.md': 'ours\n' });
    repo.commit({ 'README.md': 'theirs\n' });
    tree.tryGit('merge', 'main');
    expect(repo.git('show', `${await rescue(repo, tree)}:README.md`)).toContain('<<<<<<<');
  });
});
