import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/isolate';
import { plan, selectedIn, succeed } from '../support/operate';
import { lines } from '../support/repo';
import { expectNoChange, hook, parentsOf, shop, stateOf } from './scenes';

const CART = { target: 'cart' };

describe('files that git would destroy', () => {
  test.for([
    ['merge', true],
    ['merge', false],
    ['cherry_pick', true],
  ] as const)('%s keeps an ignored .env (diverged: %s)', async ([name, diverge]) => {
    const { repo } = shop({ '.env': 'theirs\n' }, { diverge });
    repo.write({ '.env': 'secret\n' });
    expect(await expectNoChange(repo, name, CART)).toEqual({
      codes: ['would_overwrite'],
      message: expect.stringContaining('.env'),
    });
  });

  test.for([
    ['an ignored folder where a file goes', { build: 'file\n' }, { 'build/out.js': 'built\n' }],
    ['an ignored file where a folder goes', { '.env/dev': 'x\n' }, { '.env': 'secret\n' }],
    ['an untracked file', { 'notes.md': 'theirs\n' }, { 'notes.md': 'mine\n' }],
  ] as const)('%s is kept', async ([, theirs, mine]) => {
    const { repo } = shop(theirs);
    repo.write(mine);
    expect((await expectNoChange(repo, 'merge', CART)).codes).toEqual(['would_overwrite']);
  });

  test('untracked files elsewhere, and a tracked file that becomes a folder, are no obstacle', async () => {
    const { repo } = shop({ 'price.ts': null, 'price.ts/index.ts': 'moved\n', 'build/kept.js': 'x\n' });
    repo.write({ 'build/out.js': 'built\n', 'notes.md': 'mine\n' });
    await succeed(repo, 'merge', CART);
    expect(['price.ts/index.ts', 'build/out.js'].map((name) => repo.read(name))).toEqual(['moved\n', 'built\n']);
  });

  test('an ignored file that appears while the hooks run is kept', async () => {
    const { repo } = shop({ '.env': 'theirs\n' });
    const head = repo.head();
    hook(repo, 'commit-msg', `echo secret > ${repo.path}/.env`);
    const { results } = await plan(repo, 'merge', { ...CART, confirm: ['*'] });
    expect([results[0].outcome, repo.read('.env'), repo.head()]).toEqual(['failed', 'secret\n', head]);
  });

  test.for(['--assume-unchanged', '--skip-worktree'])('an edit under %s is kept', async (flag) => {
    const { repo } = shop({ 'price.ts': lines({ 1: 'theirs' }) });
    repo.git('update-index', flag, 'price.ts');
    repo.write({ 'price.ts': lines({ 30: 'hidden' }) });
    expect((await expectNoChange(repo, 'merge', CART)).codes).toEqual(['hidden_edit']);
  });

  test('a hidden edit to a file that the merge leaves alone stays', async () => {
    const { repo } = shop();
    repo.git('update-index', '--assume-unchanged', 'price.ts');
    repo.write({ 'price.ts': 'hidden\n' });
    await succeed(repo, 'merge', CART);
    expect(repo.read('price.ts')).toBe('hidden\n');
  });

  test('the plan warns of a file that the branch untracks and ignores', async () => {
    const { repo } = shop({ 'price.ts': null, '.gitignore': 'price.ts\n' });
    const [item] = (await plan(repo, 'merge', CART)).plan.items;
    expect(item.sections).toContainEqual({ title: '1 file deleted', lines: ['price.ts'], at_stake: true });
  });

  test('a file staged after the plan is neither merged nor aborted away', async () => {
    const { repo } = shop();
    const confirm = selectedIn(await plan(repo, 'merge', CART));
    repo.write({ 'new.ts': 'mine\n' }).git('add', 'new.ts');
    const before = stateOf(repo);
    expect((await plan(repo, 'merge', { ...CART, confirm })).state).toBe('changed');
    expect(stateOf(repo)).toEqual(before);
  });

  test('merge.autoStash stashes nothing', async () => {
    const { repo } = shop({ 'price.ts': lines({ 1: 'theirs' }) });
    repo.git('config', 'merge.autoStash', 'true');
    repo.write({ 'price.ts': lines({ 1: 'mine' }) });
    expect((await expectNoChange(repo, 'merge', CART)).codes).toEqual(['dirty']);
  });
});

describe('hooks, signing and identity', () => {
  test.for(['pre-merge-commit', 'prepare-commit-msg', 'commit-msg'])('a failing %s changes nothing', async (name) => {
    const { repo } = shop();
    hook(repo, name, 'echo not today; exit 1');
    expect((await expectNoChange(repo, 'merge', CART)).message).toContain(`The ${name} hook said no: not today`);
  });

  test('a failing post-merge does not fail the merge', async () => {
    const { repo, cart } = shop();
    hook(repo, 'post-merge', 'touch ran; exit 1');
    await succeed(repo, 'merge', CART);
    expect([parentsOf(repo)[1], repo.read('ran')]).toEqual([cart.head(), '']);
  });

  test('commit.gpgSign signs, and a failure to sign changes nothing', async () => {
    const { repo } = shop();
    const signer = join(sandbox(), 'signer');
    repo.git('config', 'commit.gpgSign', 'true');
    repo.git('config', 'gpg.program', signer);
    writeFileSync(signer, '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    expect((await expectNoChange(repo, 'merge', CART)).message).toContain('sign');
    const signature = '-----BEGIN PGP SIGNATURE-----\\n\\nsigned\\n-----END PGP SIGNATURE-----\\n';
    writeFileSync(
      signer,
      `#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED x\\n' >&2\nprintf -- '${signature}'\n`,
    );
    await succeed(repo, 'merge', CART);
    expect(repo.git('cat-file', 'commit', 'HEAD')).toContain('gpgsig -----BEGIN PGP SIGNATURE-----');
  });

  test('merge.verifySignatures stops an unsigned branch', async () => {
    const { repo } = shop();
    repo.git('config', 'merge.verifySignatures', 'true');
    expect((await expectNoChange(repo, 'merge', CART)).message).toContain('no good signature');
  });

  test('without an identity it refuses, unless it only fast-forwards', async () => {
    const { repo, cart } = shop();
    execFileSync('git', ['config', '--global', '--remove-section', 'user']);
    repo.git('config', 'user.useConfigOnly', 'true');
    expect((await expectNoChange(repo, 'merge', CART)).codes).toEqual(['no_identity']);
    expect((await expectNoChange(repo, 'cherry_pick', CART)).codes).toEqual(['no_identity']);
    repo.git('reset', '-q', '--hard', 'HEAD^');
    await succeed(repo, 'merge', CART);
    expect(repo.head()).toBe(cart.head());
  });
});

describe('a branch that will not move', () => {
  test.for(['refs/heads/main.lock', 'index.lock', 'HEAD.lock'])('%s is noticed first', async (lock) => {
    const { repo } = shop();
    repo.write({ [`.git/${lock}`]: '' });
    expect((await expectNoChange(repo, 'merge', CART)).codes).toEqual(['git_locked']);
  });

  test('the files go back when a reference-transaction hook rejects the move', async () => {
    const { repo } = shop({ 'price.ts': null, 'src/cart.ts': 'cart\n', '.gitignore': 'dist\n' });
    hook(repo, 'reference-transaction', '[ "$1" != prepared ] || ! grep -q refs/heads/main');
    expect((await expectNoChange(repo, 'merge', CART)).message).toContain('had moved without main, and were put back');
  });

  test('the files go back when git fails halfway through writing them', async () => {
    const { repo } = shop({ 'a/first.ts': 'a\n', 'price.ts': 'new\n', 'z.bin': 'z\n' });
    repo.write({ '.git/info/attributes': 'z.bin filter=broken\n' });
    for (const setting of ['smudge false', 'clean cat', 'required true'])
      repo.git('config', ...`filter.broken.${setting}`.split(' '));
    expect((await expectNoChange(repo, 'merge', CART)).message).toContain('Nothing was changed on main');
  });
});

describe('configuration', () => {
  test.for([
    ['branch.main.mergeOptions', '--squash'],
    ['branch.main.mergeOptions', '--no-commit'],
    ['branch.main.mergeOptions', '-s ours'],
    ['pull.twohead', 'ours'],
    ['merge.ff', 'false'],
  ])('%s=%s still gives a merge with its content', async ([key, value]) => {
    const { repo, cart } = shop();
    const before = repo.head();
    repo.git('config', key, value);
    await succeed(repo, 'merge', CART);
    expect([parentsOf(repo), repo.git('show', 'HEAD:cart.ts'), repo.git('status', '-s')]).toEqual([
      [before, cart.head()],
      'cart',
      '',
    ]);
  });

  test('the strategy ours does not empty a fast-forward, whatever the branch is called', async () => {
    const { repo, cart } = shop(undefined, { diverge: false });
    repo.git('switch', '-qc', 'a=b');
    repo.git('config', 'branch.a=b.mergeOptions', '-s ours');
    await succeed(repo, 'merge', CART);
    expect([repo.head(), repo.read('cart.ts')]).toEqual([cart.head(), 'cart\n']);
  });

  test('merge.ff is the user’s policy', async () => {
    const { repo, cart } = shop();
    repo.git('config', 'merge.ff', 'only');
    expect((await expectNoChange(repo, 'merge', CART)).codes).toEqual(['not_fast_forward']);
    repo.git('reset', '-q', '--hard', 'HEAD^');
    repo.git('config', 'merge.ff', 'false');
    await succeed(repo, 'merge', CART);
    expect(parentsOf(repo)[1]).toBe(cart.head());
  });

  test('a resolution that rerere has recorded is still a conflict', async () => {
    const { repo } = shop({ 'price.ts': lines({ 1: 'theirs' }) });
    const head = repo.commit({ 'price.ts': lines({ 1: 'ours' }) });
    repo.git('config', 'rerere.enabled', 'true');
    repo.git('config', 'rerere.autoUpdate', 'true');
    repo.tryGit('merge', 'cart');
    repo.commit({ 'price.ts': lines({ 1: 'both' }) });
    repo.git('reset', '-q', '--hard', head);
    expect(await expectNoChange(repo, 'merge', CART)).toEqual({
      codes: ['conflict'],
      message: expect.stringContaining('in price.ts'),
    });
  });
});

describe('names', () => {
  test('a tag or a file with the name of the branch does not stand in for it', async () => {
    const { repo, cart } = shop();
    repo.git('tag', 'cart');
    repo.git('tag', 'main', 'HEAD^');
    repo.write({ [cart.head()]: '' });
    await succeed(repo, 'merge', CART);
    expect(parentsOf(repo)[1]).toBe(cart.head());
  });

  test('a branch named like an option is a branch', async () => {
    const { repo, cart } = shop();
    repo.git('update-ref', 'refs/heads/-sours', cart.head());
    await succeed(repo, 'merge', { target: '-sours' });
    expect(existsSync(join(repo.path, 'cart.ts'))).toBe(true);
  });
});
