import { chmodSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { changeSettings } from '../../main/settings/store';
import { sandbox } from '../support/isolate';
import { selectNewGit } from '../support/new-git';
import { plan, refusalCodes, succeed } from '../support/operate';
import { Checkout, describeFolder, lines } from '../support/repo';
import { expectNoChange, fallBehind, hook, parentsOf, shop, stateOf } from './scenes';

const CART = { target: 'cart' };
const describeHead = (repo: Checkout) => repo.git('log', '-1', '--format=%T %P %an %cn%n%B');

describe('merge', () => {
  test.for([
    ['merge.log', 'false'],
    ['merge.log', 'true'],
    ['merge.suppressDest', 'main'],
  ])('gives what git merge gives %s', async (setting) => {
    const { repo } = shop();
    repo.git('config', ...setting);
    repo.git('merge', '--no-edit', 'cart');
    const expected = describeHead(repo);
    repo.git('reset', '-q', '--hard', 'HEAD^');
    await succeed(repo, 'merge', CART);
    expect([describeHead(repo), repo.git('status', '-s')]).toEqual([expected, '']);
    expect((await plan(repo, 'merge', CART)).plan).toMatchObject({
      items: [],
      notes: [expect.stringContaining('already')],
    });
  });

  test('its plan lists commits, files and what stays behind, changes nothing and runs no hook or driver', async () => {
    const { repo, cart } = shop({ 'cart.ts': 'cart\n', 'price.ts': lines({ 1: 'cart' }) });
    repo.commit({ 'price.ts': lines({ 30: 'main' }), '.gitattributes': '* merge=loud\n' });
    repo.git('config', 'merge.loud.driver', `touch ${repo.path}/ran`);
    for (const name of ['pre-merge-commit', 'post-index-change', 'reference-transaction'])
      hook(repo, name, `touch ${repo.path}/ran`);
    cart.write({ 'draft.ts': 'draft\n' });
    const before = describeFolder(repo.path);
    const [item] = (await plan(repo, 'merge', CART)).plan.items;
    expect(item.sections.map(({ title, lines: own }) => [title, ...own])).toEqual([
      ['Uncommitted edits stay behind', 'draft.ts'],
      ['1 commit', expect.stringContaining('Add the cart')],
      ['2 files changed', 'cart.ts (new)', 'price.ts'],
    ]);
    expect(describeFolder(repo.path)).toEqual(before);
  });

  test('a merge driver decides the real merge, though it talks', async () => {
    const { repo } = shop({ 'price.ts': 'theirs\n' });
    repo.commit({ 'price.ts': 'ours\n', '.gitattributes': 'price.ts merge=both\n' });
    repo.git('config', 'merge.both.driver', 'echo merging; cat %B >> %A');
    const report = await succeed(repo, 'merge', CART);
    expect(report.plan.items[0].sections.map(({ title }) => title)).toEqual([
      '1 commit',
      '1 file changed',
      'Cannot be predicted',
    ]);
    expect(repo.read('price.ts')).toBe('ours\ntheirs\n');
  });

  test('hooks see the branch, the merged index and files, and the installed tools', async () => {
    const { repo } = shop();
    const log = join(sandbox(), 'log');
    const lint = 'git branch --show-current; git status -s; cat cart.ts tax.ts';
    repo.write({ 'node_modules/.bin/lint': `#!/bin/sh\n${lint}\n`, '.git/info/exclude': '.husky\n' });
    repo.write({ '.husky/pre-merge-commit': `#!/bin/sh\nnode_modules/.bin/lint > ${log}\n` });
    repo.write({ '.husky/commit-msg': '#!/bin/sh\ntest -f .git/MERGE_HEAD && printf "\\n\\nReviewed \\n" >> "$1"\n' });
    for (const file of ['node_modules/.bin/lint', '.husky/pre-merge-commit', '.husky/commit-msg'])
      chmodSync(join(repo.path, file), 0o755);
    repo.git('config', 'core.hooksPath', '.husky');
    await succeed(repo, 'merge', CART);
    expect(repo.read('../log')).toBe('main\nA  cart.ts\ncart\ntax\n');
    expect(repo.git('log', '-1', '--format=%B')).toMatch(/^Merge branch 'cart'.*\n\nReviewed$/);
    expect(existsSync(join(repo.path, 'node_modules/.bin/lint'))).toBe(true);
  });

  test('a squash is one commit, with what pre-commit staged', async () => {
    const { repo, cart } = shop();
    cart.commit({ 'more.ts': 'more\n' }, 'Add more');
    await changeSettings(() => ({ merge_method: 'squash' }));
    hook(repo, 'pre-commit', 'echo formatted > more.ts; git add more.ts');
    hook(repo, 'post-commit', 'touch ../told');
    const before = repo.head();
    await succeed(repo, 'merge', CART);
    expect([parentsOf(repo), repo.read('more.ts'), repo.read('../told')]).toEqual([[before], 'formatted\n', '']);
    expect(repo.git('log', '-1', '--format=%B')).toBe('Add the cart\n\n* Add the cart\n* Add more');
    repo.git('fsck', '--full');
  });

  test('refuses an operation in progress on either side', async () => {
    const { repo, cart } = shop();
    cart.tryGit('rebase', '--exec', 'false', 'main');
    expect((await expectNoChange(repo, 'merge', CART)).codes).toEqual(['in_progress']);
    expect((await expectNoChange(repo, 'merge', { target: 'main', into: 'cart' })).codes).toEqual(['in_progress']);
    cart.git('rebase', '--abort');
    repo.git('bisect', 'start');
    expect((await expectNoChange(repo, 'merge', CART)).codes).toEqual(['in_progress']);
  });

  test('refuses a diverged trunk, and catches up one that is behind only together with the merge', async () => {
    const { repo, cart } = shop();
    const [before, upstream] = [repo.head(), fallBehind(repo)];
    repo.commit({ 'local.ts': 'x\n' });
    expect((await expectNoChange(repo, 'merge', CART)).codes).toEqual(['diverged']);
    repo.git('reset', '-q', '--hard', before);
    hook(repo, 'commit-msg', 'exit 1');
    await expectNoChange(repo, 'merge', CART);
    rmSync(join(repo.path, '.git/hooks/commit-msg'));

    const untouched = stateOf(repo);
    const report = await succeed(repo, 'merge', CART);
    expect(report.plan.notes[0]).toContain('main is 1 commit behind origin/main');
    expect([parentsOf(repo), repo.head('origin/main')]).toEqual([[upstream, cart.head()], upstream]);
    await succeed(repo, 'undo');
    expect(stateOf(repo)).toEqual(untouched);
  });

  test('--into moves only the ref of a branch that no worktree holds, and the files of one that is held', async () => {
    const { repo, cart } = shop();
    repo.git('branch', 'release');
    const staging = repo.worktree('staging');
    const files = stateOf(repo).files;
    await succeed(repo, 'merge', { ...CART, into: 'release' });
    await succeed(repo, 'merge', { ...CART, into: 'staging' });
    expect([parentsOf(repo, 'release')[1], staging.read('cart.ts'), staging.git('status', '-s')]).toEqual([
      cart.head(),
      'cart\n',
      '',
    ]);
    expect(stateOf(repo).files).toEqual(files);
  });

  test('never moves a branch under a second or a missing worktree', async () => {
    const { repo } = shop();
    repo.git('worktree', 'add', '-qf', '../twin', 'main');
    expect((await expectNoChange(repo, 'merge', CART)).codes).toEqual(['held_twice']);
    rmSync(repo.worktree('away').path, { recursive: true });
    expect((await expectNoChange(repo, 'merge', { ...CART, into: 'away' })).codes).toEqual(['unreadable']);
  });

  test('says so when the branch was moved under the destination', async () => {
    const { repo, cart } = shop(undefined, { diverge: false });
    repo.worktree('tax').commit({ 'tax.ts': 'tax\n' });
    repo.git('update-ref', 'refs/heads/main', cart.head());
    expect(refusalCodes(await plan(repo, 'merge', { target: 'tax' }))).toEqual(['moved_under']);
  });

  test('names a bad destination', async () => {
    const { repo } = shop();
    await expect(plan(repo, 'merge', { ...CART, into: 'nowhere' })).rejects.toThrow('no local branch nowhere');
    await expect(plan(repo, 'merge', { target: 'main' })).rejects.toThrow('cannot land on itself');
    repo.git('switch', '-q', '--detach');
    await expect(plan(repo, 'merge', CART)).rejects.toThrow('on no branch');
  });

  test('a sparse checkout stays sparse, for its hooks and through an undo', async () => {
    const { repo } = shop({ 'app/cart.ts': 'cart\n', 'docs/cart.md': 'cart\n' });
    repo.git('sparse-checkout', 'set', 'app');
    hook(repo, 'pre-merge-commit', 'test -f app/cart.ts && test ! -e docs');
    const before = stateOf(repo);
    await succeed(repo, 'merge', CART);
    expect([repo.git('show', 'HEAD:docs/cart.md'), existsSync(join(repo.path, 'docs'))]).toEqual(['cart', false]);
    await succeed(repo, 'undo');
    expect(stateOf(repo)).toEqual(before);
  });

  test('works in a bare repository', async () => {
    const { repo, cart } = shop();
    repo.git('clone', '-q', '--bare', '.', '../bare.git');
    const bare = new Checkout(join(sandbox(), 'bare.git'));
    await succeed(bare, 'merge', CART);
    expect(parentsOf(bare, 'main')).toEqual([repo.head(), cart.head()]);
  });

  test('works with reftable, SHA-256 and hooks', async (context) => {
    selectNewGit(context);
    const { repo } = shop(undefined, { init: ['--ref-format=reftable', '--object-format=sha256'] });
    hook(repo, 'prepare-commit-msg', 'git diff --cached --name-only >> "$1"');
    const before = stateOf(repo);
    for (const name of ['merge', 'cherry_pick'] as const) {
      await succeed(repo, name, CART);
      expect(repo.git('log', '-1', '--format=%B')).toMatch(/\ncart\.ts$/);
      await succeed(repo, 'undo');
      expect(stateOf(repo)).toEqual(before);
    }
  });
});

describe('cherry-pick', () => {
  function threeCommits() {
    const { repo, cart } = shop();
    cart
      .write({ 'price.ts': lines({ 1: 'second' }) })
      .git('commit', '-qam', 'Second\n\nWhy.', '--author=Ünal <u@example.invalid>', '--date=@1000000000 +0530');
    const [first, second, third] = [cart.head('HEAD^'), cart.head(), cart.commit({ 'third.ts': '3\n' }, 'Third')];
    return { repo, cart, first, second, third };
  }

  test('takes the commits not yet applied, as git does', async () => {
    const { repo, first, second, third } = threeCommits();
    const describeTwo = () => repo.git('log', '-2', '--format=%T %an %ae %ai %cn%n%B');
    repo.git('cherry-pick', first, second, third);
    const expected = describeTwo();
    repo.git('reset', '-q', '--hard', 'HEAD~2');
    const before = repo.head();
    await succeed(repo, 'cherry_pick', CART);
    expect([describeTwo(), repo.head('HEAD~2'), repo.git('status', '-s')]).toEqual([expected, before, '']);
  });

  test('takes those named, oldest first, and no stranger', async () => {
    const { repo, first, third } = threeCommits();
    await expect(plan(repo, 'cherry_pick', { ...CART, commits: ['main'] })).rejects.toThrow(
      'not a commit that cart has',
    );
    await expect(plan(repo, 'cherry_pick', { ...CART, commits: ['--all'] })).rejects.toThrow('no commit --all');
    await succeed(repo, 'cherry_pick', { ...CART, commits: [third.slice(0, 8), first] });
    expect([repo.git('log', '-2', '--format=%s'), repo.read('price.ts')]).toEqual(['Third\nAdd the cart', lines()]);
  });

  test('takes none if one conflicts', async () => {
    const { repo } = threeCommits();
    repo.commit({ 'price.ts': lines({ 1: 'main' }) });
    expect((await expectNoChange(repo, 'cherry_pick', CART)).message).toMatch(
      /\(Second\) conflicts with main in price\.ts/,
    );
  });

  test('takes the first commit of an unrelated branch, which a merge refuses', async () => {
    const { repo, cart } = shop();
    cart.git('switch', '-q', '--orphan', 'docs');
    cart.commit({ 'guide.md': 'guide\n' });
    expect((await expectNoChange(repo, 'merge', { target: 'docs' })).codes).toEqual(['unrelated']);
    await succeed(repo, 'cherry_pick', { target: 'docs' });
    expect([repo.read('guide.md'), repo.read('tax.ts')]).toEqual(['guide\n', 'tax\n']);
  });
});
