import { chmodSync, existsSync, mkdirSync, readdirSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { copyIncludedFiles } from '../../main/checkouts/included-files';
import { runUserCommand } from '../../main/checkouts/user-command';
import { sandbox } from '../support/isolate';
import { makeRepo } from '../support/repo';

describe('.worktreeinclude', () => {
  const ignoring = () => makeRepo({ '.gitignore': '*.env\nlocal/\nbuild/\n' });

  test.each([
    ['clean', '*.env\nlocal/\nnotes.txt\n'],
    ['with a BOM, CRLF and empty lines', '\uFEFF*.env\r\n\r\n# keys\r\nlocal/\r\nnotes.txt'],
  ])('copies what is both matched and ignored: %s', async (_, patterns) => {
    const repo = ignoring();
    const tree = repo.worktree('cart');
    repo.write({ '.worktreeinclude': patterns, ':a.env': 'A', 'local/é/k': 'K', 'notes.txt': 'n', 'build/x': 'x' });
    chmodSync(join(repo.path, ':a.env'), 0o600);
    expect(await copyIncludedFiles(repo.path, tree.path)).toEqual([':a.env', 'local/é/k']);
    expect(tree.read('local/é/k')).toBe('K');
    expect(statSync(join(tree.path, ':a.env')).mode & 0o777).toBe(0o600);
    expect(tree.git('status', '--porcelain')).toBe('');
  });

  test('names the cause when git could not read the patterns', async () => {
    const repo = ignoring().write({ '.worktreeinclude': Buffer.from('\uFEFF*.env\n', 'utf16le') });
    await expect(copyIncludedFiles(repo.path, repo.worktree('cart').path)).rejects.toThrow(/not UTF-8/);
  });

  test('replaces nothing, follows no link, and leaves out what the new checkout would not ignore', async () => {
    const repo = ignoring();
    const tree = repo.worktree('cart').write({ '.gitignore': 'own.env\nlocal\n', 'own.env': 'own' });
    mkdirSync(join(sandbox(), 'outside'));
    symlinkSync(join(sandbox(), 'outside'), join(tree.path, 'local'));
    repo.write({ '.worktreeinclude': '*.env\nlocal/\n', 'own.env': 'other', 'secret.env': 's', 'local/k': 'K' });
    expect(await copyIncludedFiles(repo.path, tree.path)).toEqual([]);
    expect(tree.read('own.env')).toBe('own');
    expect(readdirSync(join(sandbox(), 'outside'))).toEqual([]);
  });

  test('a link keeps its meaning', async () => {
    const repo = ignoring().write({ '.worktreeinclude': '*.env\n', 'a.env': 'A' });
    symlinkSync('a.env', join(repo.path, 'in.env'));
    symlinkSync('../vault', join(repo.path, 'out.env'));
    const tree = repo.worktree('deep/cart');
    await copyIncludedFiles(repo.path, tree.path);
    expect(readlinkSync(join(tree.path, 'in.env'))).toBe('a.env');
    expect(readlinkSync(join(tree.path, 'out.env'))).toBe(join(sandbox(), 'vault'));
  });
});

describe("a user's command", () => {
  test('takes its arguments literally, and reports output and exit code', async () => {
    const emit = vi.fn();
    const command = ['sh', '-c', 'echo "$1"; exit 3', '-', '$(touch x)'];
    const outcome = await runUserCommand(command, { cwd: sandbox(), item: 'cart', emit });
    expect(outcome).toMatchObject({ ok: false, cancelled: false, code: 3, output: '$(touch x)\n' });
    expect(emit).toHaveBeenCalledWith({ type: 'output', item: 'cart', text: '$(touch x)\n' });
    expect(existsSync(join(sandbox(), 'x'))).toBe(false);
  });

  test('says when the program is missing', async () => {
    const { summary } = await runUserCommand(['no-such-program'], { cwd: sandbox() });
    expect(summary).toBe('no-such-program could not start: no-such-program was not found');
  });

  test('a cancel ends what it started too', async () => {
    const cancel = new AbortController();
    const script = '(trap "touch ended; exit" TERM; echo ready; while :; do sleep 0.1; done) & wait';
    const setting = { cwd: sandbox(), signal: cancel.signal, emit: () => cancel.abort() };
    expect(await runUserCommand(['sh', '-c', script], setting)).toMatchObject({ ok: false, cancelled: true });
    expect(existsSync(join(sandbox(), 'ended'))).toBe(true);
  });
});
