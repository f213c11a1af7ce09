import { appendFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { takeLocks } from '../../main/operations/lock';
import { runOperation } from '../../main/operations/pipeline';
import { recoverInterrupted } from '../../main/operations/recovery';
import { callProcedure } from '../../main/procedures';
import { dataPath } from '../../main/system/data-folder';
import { call } from '../support/call';
import { killAtEachStep, operateInChild } from '../support/crash';
import { operate, plan, refusalCodes, selectedIn, succeed } from '../support/operate';
import { describeFolder, makeRepo } from '../support/repo';

function lockedScene(names = ['cart']) {
  const repo = makeRepo();
  for (const name of names) repo.git('worktree', 'lock', '--reason', 'on a stick', repo.worktree(name).path);
  const locks = () => repo.git('worktree', 'list', '--porcelain').match(/^locked.*/gm) ?? [];
  return { repo, locks };
}

test('a plan changes nothing; a confirmed one is applied, logged and undone', async () => {
  const { repo, locks } = lockedScene();
  const before = describeFolder(repo.path);
  expect(await plan(repo, 'unlock', { target: 'cart' })).toMatchObject({ state: 'planned', ok: true });
  expect(describeFolder(repo.path)).toEqual(before);

  const report = await succeed(repo, 'unlock', { target: 'cart' });
  expect(report.undoable).toBe(true);
  expect(locks()).toEqual([]);
  expect(refusalCodes(await operate(repo, 'unlock', { target: 'cart' }))).toEqual(['not_locked']);

  await succeed(repo, 'undo');
  expect(describeFolder(repo.path)).toEqual(before);
  expect((await call(repo, 'log')).entries).toMatchObject([
    { operation: 'undo', undoes: report.journal_id },
    { operation: 'unlock', state: 'finished', undone: true, undoable: false },
  ]);
  await expect(plan(repo, 'undo')).rejects.toMatchObject({ code: 'nothing_to_undo' });
});

test('repeated undos walk back through one repository, and an undo can be undone by its id', async () => {
  const { repo, locks } = lockedScene(['a', 'b']);
  await succeed(repo, 'unlock', { target: 'a' });
  await succeed(repo, 'unlock', { target: 'b' });
  await expect(plan(makeRepo(undefined, { name: 'other' }), 'undo')).rejects.toMatchObject({ code: 'nothing_to_undo' });
  expect((await succeed(repo, 'undo')).results[0].label).toBe('b');
  const last = await succeed(repo, 'undo');
  expect(locks()).toHaveLength(2);
  await succeed(repo, 'undo', { id: last.journal_id });
  expect(locks()).toHaveLength(1);
});

test('what changed since the confirmation stops it, with the new plan', async () => {
  const { repo, locks } = lockedScene();
  const confirm = selectedIn(await plan(repo, 'unlock', { target: 'cart' }));
  writeFileSync(join(repo.path, '.git/worktrees/cart/locked'), 'an agent is at work');
  const report = await plan(repo, 'unlock', { target: 'cart', confirm });
  expect(report).toMatchObject({ state: 'changed', ok: false, results: [] });
  expect(report.plan.items[0].sections[0].lines).toEqual(['an agent is at work']);
  expect(locks()).toHaveLength(1);
});

test('operations on one repository take turns, whatever the order of their locks', async () => {
  let [inside, most] = [0, 0];
  const operation = (locks) => ({
    name: 'unlock',
    locks: async () => locks,
    plan: async () => ({
      title: 'Wait',
      items: [{ id: 'x', label: 'x', summary: '', facts: null }],
      async apply([item], run) {
        most = Math.max(most, ++inside);
        await sleep(5);
        inside--;
        run.report(item, 'done', 'Waited.');
      },
    }),
  });
  const reports = await Promise.all(
    Array.from({ length: 20 }, (_, i) =>
      runOperation(operation(i % 2 ? ['/a', '/b'] : ['/b', '/a']), { confirm: ['*'] }, { cwd: '/' }),
    ),
  );
  expect(reports.filter(({ ok }) => ok)).toHaveLength(20);
  expect(most).toBe(1);
  expect(readdirSync(dataPath('locks'))).toEqual([]);
});

test('another process waits for the lock; a waiting call says for whom, and can be cancelled', async () => {
  const { repo, locks } = lockedScene(['a', 'b']);
  await operateInChild(repo, 'unlock', { target: 'a' });
  const release = await takeLocks([join(repo.path, '.git')], 'land', { cwd: '/' });
  const child = operateInChild(repo, 'unlock', { target: 'b' });
  const cancel = new AbortController();
  const context = { cwd: repo.path, signal: cancel.signal, emit: ({ message }) => cancel.abort(new Error(message)) };
  await expect(callProcedure('unlock', { target: 'b', confirm: ['*'] }, context)).rejects.toThrow(/Waiting for land/);
  expect(await Promise.race([child, sleep(1000, 'waiting')])).toBe('waiting');
  expect(locks()).toHaveLength(1);
  release();
  expect(await child).toMatchObject({ ok: true });
});

test('a kill at each step is finished or rolled back, and its lock blocks nobody', async () => {
  const said = [];
  await killAtEachStep(() => {
    const { repo, locks } = lockedScene();
    const check = async (recovered) => {
      said.push(...recovered);
      await succeed(repo, ...(locks().length > 0 ? ['unlock', { target: 'cart' }] : ['undo']));
    };
    return { at: repo, name: 'unlock', input: { target: 'cart' }, check };
  });
  expect(said.join('\n')).toMatch(/Rolled back the interrupted unlock of cart[^]*Finished the interrupted unlock/);
});

test('a journal line that was cut short is ignored', async () => {
  const { repo } = lockedScene();
  await operateInChild(repo, 'unlock', { target: 'cart' }, 3);
  const [name] = readdirSync(dataPath('journal', 'pending'));
  appendFileSync(dataPath('journal', 'pending', name), '\n{"step":{"numb');
  expect(await recoverInterrupted()).toEqual([expect.stringMatching(/^Rolled back/)]);
  expect((await call(repo, 'log')).entries).toMatchObject([{ state: 'recovered', undoable: false }]);
});
