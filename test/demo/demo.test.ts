import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { callProcedure } from '../../main/procedures';
import { verdictState } from '../../shared/status';
import { standing } from '../../shared/topology';
import { call, rowOf } from '../support/call';
import { agentwt } from '../support/cli';
import { sandbox } from '../support/isolate';
import { describeFolder } from '../support/repo';

const here = () => ({ path: sandbox() });

test('has a worktree in every state', async () => {
  const repo = await call(here(), 'demo', { dir: 'demo' });
  const status = await call(repo, 'status');
  const row = (label) => rowOf(status, label);
  const worktrees = status.rows.filter(({ worktree }) => worktree);
  expect(new Set(worktrees.map(({ verdicts }) => verdicts.state))).toEqual(new Set(verdictState.options));
  expect(new Set(worktrees.map((entry) => entry.standing))).toEqual(new Set(standing.options));
  const landed = ['fix/readme-typo', 'claude/order-emails', 'claude/login', 'codex/stock-levels'];
  expect(landed.map((label) => row(label).contained_in[0].reason)).toEqual([
    'ancestor',
    'merged',
    'squashed',
    'rebased',
  ]);
  expect(row('claude/gift-cards').contained_in.map(({ target }) => target)).toEqual(['origin/main']);
  expect(row('perf/thumbnails').locked).toBeTruthy();
  expect(row('claude/order-emails').dirty).toMatchObject({ clean: true, noise: 2 });
  expect(row('claude/invoices').uncommitted.standing).toBe('abandoned');
  expect(row('claude/checkout-form')).toMatchObject({ session: { kind: 'task' }, uncommitted: { standing: 'held' } });
  expect(status.rows.filter(({ worktree }) => !worktree).map(({ verdicts }) => verdicts.state)).toEqual([
    'integrated',
    'pending',
  ]);

  expect(row('cursor/free-shipping').order.trunk_conflict.paths).toEqual(['src/shipping.ts']);
  expect(row('claude/sales-tax').order.conflicts_with.map(({ uncommitted }) => uncommitted)).toEqual([false, false]);
  expect(row('claude/sales-tax').order.blocking).toBeDefined();
  expect(row('codex/postcode-check').order.conflicts_with).toMatchObject([{ uncommitted: true }]);
  expect(row('claude/search-any-case').order.stacked_on).toBe(row('claude/search').id);
  expect(row('claude/discounts').order.train_position).toBeDefined();
  expect((await call(repo, 'set_list')).sets).toMatchObject([{ name: 'returns', members: [{}, {}], blockers: [] }]);

  const { stdout } = agentwt(repo, ['status']);
  expect(stdout).toMatch(/^review\/audit .* expired \w+ ago · agent=review$/m);
  expect(stdout).toMatch(/^WORKTREE +AGENT +VERDICT +↑↓ +EDITS +TRAIN +RECORD$/m);
  expect(stdout).toMatch(/^claude\/login +✓ squashed in \w{7} +↑2 ↓\d+$/m);
  expect(stdout).toMatch(/^claude\/checkout-form .*task.* \+1 ~1 \?1 .*✕ codex\/postcode-check\*$/m);
  expect(stdout).toMatch(/^claude\/discounts .* #\d+ ✕ claude\/sales-tax$/m);
});

test("writes nothing outside its folder, whatever the user's git is set to do", async () => {
  const home = process.env.HOME;
  mkdirSync(join(home, 'hooks'));
  writeFileSync(join(home, 'hooks/post-checkout'), '#!/bin/sh\ntouch "$HOME/ran"\n', { mode: 0o755 });
  writeFileSync(
    join(home, '.gitconfig'),
    `[core]\nhooksPath = ${home}/hooks\nautocrlf = true\n[commit]\ngpgSign = true\n`,
  );
  const before = describeFolder(home);
  await call(here(), 'demo', { dir: 'a folder/ü' });
  expect(describeFolder(home)).toEqual(before);
  expect(readdirSync(sandbox()).sort()).toEqual(['a folder', 'home']);
});

test('refuses a folder that is not empty, and a file', async () => {
  const before = describeFolder(sandbox());
  for (const dir of ['home', 'home/.gitconfig']) {
    await expect(call(here(), 'demo', { dir })).rejects.toMatchObject({ code: 'folder_not_empty' });
  }
  expect(describeFolder(sandbox())).toEqual(before);
});

test('without a folder it takes a new one in the data folder', async () => {
  const { path } = await call(here(), 'demo');
  expect(dirname(dirname(path))).toBe(join(process.env.AGENTWT_HOME, 'demo'));
});

test('leaves its folder empty when it is stopped', async () => {
  const stopping = new AbortController();
  const emit = ({ done }) => done === 3 && stopping.abort(new Error('stopped'));
  const building = callProcedure('demo', { dir: 'demo' }, { cwd: sandbox(), signal: stopping.signal, emit });
  await expect(building).rejects.toThrow('stopped');
  expect(readdirSync(join(sandbox(), 'demo'))).toEqual([]);
});
