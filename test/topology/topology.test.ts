import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ownCommand } from '../../main/topology/diagnostics';
import { branchNameFault } from '../../main/topology/layout';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { setEnv } from '../support/new-git';
import { Checkout, describeFolder, makeRepo } from '../support/repo';

const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code.replace('worktree.', ''));
const summaryOf = async (repo) =>
  Object.fromEntries(
    (await call(repo, 'topology')).worktrees.map((tree) => [tree.label, [tree.standing, ...codesOf(tree)]]),
  );
const outside = (name) => ({ path: join(sandbox(), name) });

describe('topology', () => {
  test('gives the six standings, with tallies and a remedy of ours for each diagnostic', async () => {
    const repo = makeRepo();
    repo.worktree('fix/cart').write({ 'new.txt': 'x' });
    repo.worktree('stray', outside('stray'));
    repo.worktree('worktree-a', { path: join(repo.path, '.claude/worktrees/a') });
    repo.git('worktree', 'add', '--detach', outside('loose').path);
    rmSync(repo.worktree('gone').path, { recursive: true });
    repo.git('branch', 'idle');
    const before = describeFolder(repo.path);

    const topology = await call(repo, 'topology');
    expect(await summaryOf(repo)).toEqual({
      main: ['primary'],
      'fix/cart': ['canonical'],
      stray: ['misplaced', 'path_mismatch'],
      'worktree-a': ['ephemeral', 'ephemeral'],
      [`detached/${repo.head().slice(0, 12)}`]: ['detached', 'detached'],
      gone: ['missing', 'stale_registration'],
    });
    expect(topology.tallies).toMatchObject({ worktrees: 6, dirty: 2, branches: 6, errors: 1, warnings: 2 });
    expect(topology.valid).toBe(false);
    expect(topology.container).toEqual({ path: `${repo.path}-wt`, suffix: '-wt', exists: true });
    expect(topology.trunk).toEqual({ branch: 'main', source: 'conventional_name', checked_out_at: repo.path });
    expect(topology.branches.filter((b) => b.cleanup_eligible).map((b) => b.name)).toEqual(['idle', 'stray']);
    for (const { remedy } of topology.diagnostics) expect(remedy).toMatch(/^agentwt /);
    expect(describeFolder(repo.path)).toEqual(before);
  });

  test('names the tool of each scratch worktree', async () => {
    const repo = makeRepo();
    new Checkout(homedir()).write({ '.codex/config.toml': `[desktop]\r\ngit-worktree-root = '${sandbox()}/pool'\r\n` });
    setEnv('TMPDIR', outside('temp').path);
    const places = [
      ['claude', `${homedir()}/.claude-worktrees/shop/a`],
      ['codex', `${homedir()}/.codex/worktrees/9f3c/shop`],
      ['codex', `${sandbox()}/pool/11aa/shop`],
      ['cursor', `${homedir()}/.cursor/worktrees/shop/a`],
      ['conductor', `${homedir()}/conductor/workspaces/shop/a`],
      ['gemini', `${repo.path}/.gemini/worktrees/a`],
      ['opencode', `${homedir()}/.local/share/opencode/worktree/1/a`],
      ['copilot', `${repo.path}.worktrees/a`],
      [undefined, `${sandbox()}/temp/a`],
    ];
    places.forEach(([, path], i) => repo.worktree(`b${i}`, { path }));
    const pooled = `${homedir()}/.codex/worktrees/77aa/shop`;
    repo.git('worktree', 'add', '--detach', pooled);

    const { worktrees } = await call(repo, 'topology');
    const at = (path) => worktrees.find((tree) => tree.path === path)!;
    for (const [tool, path] of places) expect([at(path).standing, at(path).tool]).toEqual(['ephemeral', tool]);
    expect(at(pooled)).toMatchObject({ standing: 'detached', tool: 'codex' });
  });

  test('finds what keeps a misplaced worktree from going home', async () => {
    const repo = makeRepo();
    const container = new Checkout(`${repo.path}-wt`);
    repo.worktree('inner', { path: join(repo.path, 'inner') });
    repo.git('worktree', 'lock', repo.worktree('held', outside('held')).path);
    repo.worktree('a', { path: join(container.path, 'b') });
    repo.worktree('b', { path: join(container.path, 'a') });
    for (const branch of ['taken', 'file/below', 'link/away']) repo.worktree(branch, outside(`x/${branch}`));
    mkdirSync(join(container.path, 'taken'));
    container.write({ file: '' });
    symlinkSync(homedir(), join(container.path, 'link'));
    repo.worktree('deep/er', { path: join(container.path, 'deep') });

    expect(await summaryOf(repo)).toEqual({
      main: ['primary'],
      inner: ['misplaced', 'path_mismatch', 'nested'],
      held: ['misplaced', 'path_mismatch', 'locked'],
      a: ['misplaced', 'path_mismatch', 'destination_conflict'],
      b: ['misplaced', 'path_mismatch', 'destination_conflict'],
      taken: ['misplaced', 'path_mismatch', 'destination_conflict'],
      'file/below': ['misplaced', 'path_mismatch', 'destination_conflict'],
      'link/away': ['misplaced', 'path_mismatch', 'path_escape'],
      'deep/er': ['misplaced', 'path_mismatch'],
    });
  });

  test('finds faults of the trunk, the container and the names', async () => {
    const repo = makeRepo();
    repo.git('switch', '-q', '-c', 'side');
    repo.worktree('squatter', { path: `${repo.path}-wt` });
    repo.git('worktree', 'add', outside('trunk').path, 'main');
    repo.git('update-ref', 'refs/heads/-dash', 'HEAD');
    repo.worktree('dash', outside('dash')).git('symbolic-ref', 'HEAD', 'refs/heads/-dash');
    repo.git('worktree', 'add', '--force', outside('twice').path, 'side');
    const away = repo.worktree('away', outside('away'));
    repo.git('worktree', 'lock', away.path);
    rmSync(away.path, { recursive: true });

    expect(codesOf(await call(repo, 'topology'))).toEqual(
      expect.arrayContaining([
        'primary_on_non_trunk',
        'container_occupied',
        'trunk_in_linked_worktree',
        'invalid_branch_name',
        'branch_already_checked_out',
        'missing',
      ]),
    );
  });

  test('reports an unknown trunk and names that differ only in case', async () => {
    const repo = makeRepo();
    repo.worktree('Cart');
    repo.worktree('cart');
    repo.git('switch', '-q', '--detach');
    repo.git('branch', '-m', 'main', 'line');
    const topology = await call(repo, 'topology');
    expect(codesOf(topology)).toEqual(['trunk_unknown', 'case_collision']);
    expect(topology.branches.map((branch) => branch.merged_into_trunk)).toEqual([undefined, undefined, undefined]);
  });

  test('lets the container be a link, but nothing below it', async () => {
    const repo = makeRepo();
    mkdirSync(outside('disk').path);
    symlinkSync(outside('disk').path, `${repo.path}-wt`);
    repo.worktree('home');
    const linked = repo.worktree('linked');
    renameSync(linked.path, outside('elsewhere').path);
    symlinkSync(outside('elsewhere').path, linked.path);
    const summary = await summaryOf(repo);
    expect([summary.home, summary.linked[0]]).toEqual([['canonical'], 'misplaced']);
  });

  test('gives upstreams and issue ids, and filters by prefix only on request', async () => {
    const issues = '.ai/repo/project/issues';
    const origin = makeRepo({ [`${issues}/I0310.yaml`]: '', [`${issues}/README.yaml`]: '' }, { name: 'origin' });
    origin.git('clone', '-q', '.', outside('shop').path);
    const repo = new Checkout(outside('shop').path);
    repo.worktree('fix/I0310-tax', { from: 'origin/main' }).commit({ a: 'a' });
    for (const name of ['fix/I03105', 'README']) repo.git('branch', name);

    const { branches, trunk } = await call(repo, 'topology');
    expect(trunk.source).toBe('remote_head');
    expect(branches.filter(({ issue }) => issue)).toMatchObject([
      { name: 'fix/I0310-tax', issue: 'I0310', merged_into_trunk: false, upstream: { name: 'origin/main', ahead: 1 } },
    ]);
    const filtered = await call(repo, 'topology', { prefix: 'fix/' });
    expect([filtered.branches.length, filtered.tallies.branches]).toEqual([2, 4]);
  });
});

describe('inspect', () => {
  test('tells where a branch belongs and what is in the way', async () => {
    const repo = makeRepo();
    repo.worktree('home');
    repo.worktree('stray', outside('stray'));
    mkdirSync(`${repo.path}-wt/taken`);
    const inspect = (branch) => call(repo, 'inspect', { branch });

    expect(await inspect('new/one')).toMatchObject({
      branch_exists: false,
      expected_path: `${repo.path}-wt/new/one`,
      destination_exists: false,
      diagnostics: [],
    });
    expect(await inspect('home')).toMatchObject({ canonical: true, worktree: { dirty: { clean: true } } });
    expect(await inspect('main')).toMatchObject({ canonical: true, expected_path: repo.path });
    expect(codesOf(await inspect('stray'))).toEqual(['path_mismatch', 'branch_already_checked_out']);
    expect(codesOf(await inspect('taken'))).toEqual(['destination_conflict']);
    expect(codesOf(await inspect('home/below'))).toEqual(['destination_conflict']);
    await expect(inspect('../up')).rejects.toMatchObject({ code: 'invalid_input' });
  });

  test('accepts the names that git accepts', () => {
    const repo = makeRepo();
    const pieces = fc.constantFrom('a', 'b', 'é', '/', '.', '-', '.lock', '@{', ' ', '~', '\\', '$', '\x7f', 'HEAD');
    fc.assert(
      fc.property(fc.array(pieces, { minLength: 1, maxLength: 4 }), (parts) => {
        const name = parts.join('');
        expect(!branchNameFault(name)).toBe(repo.tryGit('check-ref-format', '--branch', name) === name);
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  test('a remedy keeps any name as one operand', () => {
    const command = ownCommand('create', "-a $(b) 'c'", '--from', 'main');
    const words = execFileSync('sh', ['-c', `printf '%s\\n' ${command}`], { encoding: 'utf8' });
    expect(words).toBe("agentwt\ncreate\n--from\nmain\n--\n-a $(b) 'c'\n");
  });
});

describe('where', () => {
  test('answers for the worktree around a folder, and only in its own repository', async () => {
    const repo = makeRepo();
    const stray = repo.worktree('stray', outside('stray')).write({ 'src/a': 'a' });
    makeRepo(undefined, { name: 'shop/vendor' });

    expect(await call({ path: join(stray.path, 'src') }, 'where')).toMatchObject({
      canonical: false,
      repository_errors: 1,
      worktree: { path: stray.path, current: true, dirty: { untracked: 1 } },
    });
    expect(await call(stray, 'where', { path: '.' })).toMatchObject({ canonical: true, worktree: { kind: 'primary' } });
    await expect(call(repo, 'where', { path: 'vendor' })).rejects.toMatchObject({ code: 'invalid_input' });
    await expect(call(repo, 'where', { path: homedir() })).rejects.toMatchObject({ code: 'invalid_input' });
    await expect(call(repo, 'where', { path: 'nowhere' })).rejects.toMatchObject({ code: 'not_found' });
  });
});
