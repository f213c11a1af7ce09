import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { recoverInterrupted } from '../../main/operations/recovery';
import { killAtEachStep, operateInChild } from '../support/crash';
import { succeed } from '../support/operate';
import { expectNoChange, hook, shop, stateOf, withUpstream } from './scenes';

const CART = { target: 'cart' };

describe('undo', () => {
  test('what it takes back survives a gc, and the undo can be undone', async () => {
    const { repo } = shop();
    const before = stateOf(repo);
    await succeed(repo, 'merge', CART);
    const [merged, after] = [repo.head(), stateOf(repo)];
    const first = await succeed(repo, 'undo');
    expect(stateOf(repo)).toEqual(before);
    await succeed(repo, 'undo', { id: first.journal_id });
    expect(stateOf(repo)).toEqual(after);

    const [{ archive_id: id }] = (await succeed(repo, 'undo')).results;
    repo.git('update-ref', '-d', 'ORIG_HEAD');
    repo.git('reflog', 'expire', '--expire=now', '--all');
    repo.git('gc', '-q', '--prune=now');
    expect(repo.tryGit('cat-file', '-e', merged)).toBeUndefined();
    await succeed(repo, 'archive_restore', { ids: [id!] });
    expect(repo.head(`undone-${merged.slice(0, 7)}`)).toBe(merged);
  });

  test('refuses once the branch has moved on, or the commits are on its upstream', async () => {
    const { repo } = shop();
    withUpstream(repo);
    await succeed(repo, 'merge', CART);
    repo.commit({ 'later.ts': 'x\n' });
    expect((await expectNoChange(repo, 'undo')).codes).toEqual(['moved_since']);
    repo.git('reset', '-q', '--hard', 'HEAD^');
    repo.git('push', '-q');
    expect((await expectNoChange(repo, 'undo')).codes).toEqual(['published']);
  });

  test('refuses to overwrite an edit, or a file that the merge untracked', async () => {
    const { repo } = shop({ 'price.ts': null, '.gitignore': 'price.ts\n' });
    await succeed(repo, 'merge', CART);
    repo.write({ 'price.ts': 'my own now\n' });
    expect((await expectNoChange(repo, 'undo')).codes).toEqual(['would_overwrite']);
    repo.write({ 'price.ts': null, 'tax.ts': 'edited\n' });
    expect((await expectNoChange(repo, 'undo')).codes).toEqual(['dirty']);
  });

  test('a kill at any step leaves the merge or the undo whole', { timeout: 120_000 }, async () => {
    const kills = await killAtEachStep(async () => {
      const { repo } = shop({ 'src/cart.ts': 'cart\n', 'price.ts': null });
      const before = stateOf(repo);
      await succeed(repo, 'merge', CART);
      const after = stateOf(repo);
      return { at: repo, name: 'undo', check: () => expect([before, after]).toContainEqual(stateOf(repo)) };
    });
    expect(kills).toBeGreaterThan(5);
  });
});

describe('a kill inside git', () => {
  const WORK = { 'a/new.ts': 'new\n', 'price.ts': 'changed\n', '.gitignore': null, 'z.bin': 'z\n' };

  function killWhileWriting() {
    const { repo } = shop(WORK);
    repo.write({ '.git/info/attributes': 'z.bin filter=fatal\n' }).git('config', 'filter.fatal.smudge', 'kill -9 0');
    return repo;
  }

  test('while it writes the files, they are put back and its lock goes', async () => {
    const repo = killWhileWriting();
    const before = stateOf(repo);
    expect(await operateInChild(repo, 'merge', CART)).toBeUndefined();
    expect([repo.read('price.ts'), existsSync(join(repo.path, '.git/index.lock'))]).toEqual(['changed\n', true]);
    expect(await recoverInterrupted()).toEqual([expect.stringContaining('Rolled back')]);
    expect(stateOf(repo)).toEqual(before);
  });

  test('an ignored file that was put where the merge deleted one is kept', async () => {
    const { repo, cart } = shop();
    repo.write({ '.env': 'tracked\n' }).git('add', '-f', '.env');
    repo.commit();
    cart.git('merge', '-q', '--no-edit', 'main');
    cart.commit({ '.env': null });
    hook(repo, 'reference-transaction', '[ "$1" = prepared ] && grep -q refs/heads/main && kill -9 0; exit 0');
    expect(await operateInChild(repo, 'merge', { target: 'cart' })).toBeUndefined();
    repo.write({ '.env': 'secret\n' });
    expect(await recoverInterrupted()).toEqual([expect.stringContaining('left as it is')]);
    expect(repo.read('.env')).toBe('secret\n');
  });

  test('an edit made since the kill is kept, and named', async () => {
    const repo = killWhileWriting();
    await operateInChild(repo, 'merge', CART);
    repo.write({ 'price.ts': 'mine\n' });
    expect(await recoverInterrupted()).toEqual([expect.stringContaining('Check price.ts')]);
    expect([repo.read('price.ts'), repo.git('status', '-s')]).toEqual(['mine\n', ' M price.ts']);
  });

  test('between the files and the branch, the files are put back', async () => {
    const { repo } = shop(WORK);
    hook(repo, 'reference-transaction', '[ "$1" = prepared ] && grep -q refs/heads/main && kill -9 0; exit 0');
    const before = stateOf(repo);
    expect(await operateInChild(repo, 'merge', CART)).toBeUndefined();
    expect(repo.git('status', '-s')).toContain('A  a/new.ts');
    await recoverInterrupted();
    expect(stateOf(repo)).toEqual(before);
    expect(existsSync(join(repo.path, '.git/refs/heads/main.lock'))).toBe(false);
  });
});
