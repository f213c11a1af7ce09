import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { choicesFor } from '../../main/details/open';
import { DEFAULT_SETTINGS } from '../../shared/settings-defaults';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { installProgram } from '../support/programs';
import { makeRepo } from '../support/repo';

afterEach(() => vi.unstubAllEnvs());

function installRecorder(name) {
  const log = join(sandbox(), `${name}.log`);
  installProgram(name, `printf '%s\\0' "$PWD" "$@" > '${log}.new' && mv '${log}.new' '${log}'`);
  return () => vi.waitFor(() => readFileSync(log, 'utf8').split('\0').slice(0, -1), 10_000);
}

test('finds an editor and hands it the folder as one literal argument', async () => {
  const repo = makeRepo();
  const tree = repo.worktree('odd', { path: join(sandbox(), "a b; $(touch x) $& 'q'") });
  const recorded = installRecorder('code');
  expect(await call(repo, 'open', { target: 'odd' })).toEqual({ path: tree.path, program: 'Visual Studio Code' });
  expect(await recorded()).toEqual([tree.path, tree.path]);
});

test('a terminal gets its own folder flag, and one from the settings gets no bare path', async () => {
  const repo = makeRepo();
  const [ghostty, own] = [installRecorder('ghostty'), installRecorder('my-terminal')];
  await call(repo, 'open', { target: 'main', in: 'terminal' });
  expect(await ghostty()).toEqual([repo.path, `--working-directory=${repo.path}`]);
  await call(repo, 'change_settings', { changes: { terminal: ['my-terminal', '--tab'] } });
  await call(repo, 'open', { target: 'main', in: 'terminal' });
  expect(await own()).toEqual([repo.path, '--tab']);
  const { terminal } = await call(repo, 'openers');
  expect([terminal.current.name, terminal.found[0].name]).toEqual(['my-terminal', 'Ghostty']);
});

test('opens rows only, and names what is wrong', async () => {
  const repo = makeRepo();
  repo.git('branch', 'bare');
  await expect(call(repo, 'open', { target: sandbox() })).rejects.toMatchObject({ code: 'not_found' });
  await expect(call(repo, 'open', { target: 'bare' })).rejects.toMatchObject({ code: 'no_worktree' });
  await call(repo, 'change_settings', { changes: { editor: ['no-such-editor'] } });
  await expect(call(repo, 'open', { target: 'main' })).rejects.toMatchObject({ code: 'no_program' });
});

test("never runs a repository's own file through a relative PATH", async () => {
  const repo = makeRepo();
  writeFileSync(join(repo.path, 'my-editor'), '#!/bin/sh\ntouch ran\n', { mode: 0o755 });
  vi.stubEnv('PATH', `.:${process.env.PATH}`);
  await call(repo, 'change_settings', { changes: { editor: ['my-editor'] } });
  await expect(call(repo, 'open', { target: 'main' })).rejects.toMatchObject({ code: 'no_program' });
  expect(existsSync(join(repo.path, 'ran'))).toBe(false);
});

test('finds macOS applications by their bundles', () => {
  const bundle = join(process.env.HOME, 'Applications', 'kitty.app');
  mkdirSync(bundle, { recursive: true });
  expect(choicesFor('terminal', DEFAULT_SETTINGS, 'darwin').found).toContainEqual({
    name: 'kitty',
    command: ['open', '-n', '-a', bundle, '--args', '--directory', '{path}'],
  });
});
