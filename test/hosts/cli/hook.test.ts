import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentwt } from '../../support/cli';
import { sandbox } from '../../support/isolate';
import { describeFolder, lines, makeRepo } from '../../support/repo';

function hook(
  tool_input,
  input = JSON.stringify({ hook_event_name: 'PreToolUse', cwd: sandbox(), tool_name: 'Edit', tool_input }),
) {
  const { code, stdout } = agentwt({ path: sandbox() }, ['check', '--hook'], { input });
  expect(code).toBe(0);
  if (!stdout) return undefined;
  // Any other field could grant a permission, or block.
  expect(JSON.parse(stdout)).toEqual({
    hookSpecificOutput: { hookEventName: 'PreToolUse', additionalContext: expect.any(String) },
  });
  return JSON.parse(stdout).hookSpecificOutput.additionalContext;
}

test('warns about the file of the event, wherever the session stands', () => {
  const repo = makeRepo({ 'a.txt': lines(), 'b.txt': 'b' });
  const mine = repo.worktree('mine').write({ 'a.txt': lines({ 4: 'mine' }) });
  repo.worktree('tax').commit({ 'a.txt': lines({ 4: 'tax' }), 'new/deep/n.ipynb': '{}\n' });
  expect(hook({ file_path: join(mine.path, 'a.txt') })).toMatch(
    /"tax".*changes line 4.*conflicts with this worktree at line 4/,
  );
  expect(hook({ notebook_path: join(mine.path, 'new/deep/n.ipynb') })).toContain('"tax"');
  expect(hook({ file_path: join(mine.path, 'b.txt') })).toBeUndefined();
  expect(hook({ file_path: join(repo.worktree('stacked', { from: 'tax' }).path, 'new/deep/n.ipynb') })).toBeUndefined();
});

test('is silent about other tools and outside a repository, and owns up to its failures', () => {
  const repo = makeRepo();
  expect(hook({ command: 'ls' })).toBeUndefined();
  expect(hook({ file_path: join(sandbox(), 'notes.txt') })).toBeUndefined();
  for (const input of ['', '{', 'null', '{"tool_input":{"file_path":7}}'])
    expect(hook({}, input)).toContain('could not check');
  mkdirSync(process.env.AGENTWT_HOME, { recursive: true });
  writeFileSync(join(process.env.AGENTWT_HOME, 'settings.json'), '{');
  expect(hook({ file_path: join(repo.path, 'README.md') })).toContain('settings.json');
});

test('a wrong call does not exit 2, which would block the edit', () => {
  for (const extra of ['--nope', 'a.txt'])
    expect(agentwt({ path: sandbox() }, ['check', '--hook', extra]).code).toBe(1);
});

test('prints its settings, and edits none', () => {
  const before = describeFolder(sandbox());
  const [{ matcher, hooks }] = agentwt({ path: sandbox() }, ['check', '--hook-settings']).json().hooks.PreToolUse;
  expect([matcher, hooks[0].command]).toEqual([
    'Edit|Write|NotebookEdit',
    expect.stringContaining('agentwt check --hook'),
  ]);
  expect(describeFolder(sandbox())).toEqual(before);
});
