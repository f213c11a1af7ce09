import { beforeEach, expect, it } from 'vitest';
import { callProcedure } from '../../main/procedures';
import { connect } from '../../renderer/host/calls';
import { Flow, isSafeInOneClick, itemKey, resultsOf } from '../../renderer/operations/flow';
import { undoOf } from '../../renderer/operations/undo';
import { toErrorBody } from '../../shared/errors';
import { sandbox } from '../support/isolate';
import { makeRepo } from '../support/repo';

// The real engine, in this process.
beforeEach(() => {
  const listeners = new Set();
  const running = new Map();
  connect({
    call(name, input, id) {
      const { signal } = running.set(id, new AbortController()).get(id);
      const emit = (event) => listeners.forEach((listener) => listener({ type: 'work', call: id, event }));
      return callProcedure(name, input, { cwd: sandbox(), signal, emit }).then(
        (value) => ({ ok: true, value }),
        (error) => ({ ok: false, error: toErrorBody(error) }),
      );
    },
    cancel: (id) => running.get(id).abort(),
    subscribe: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
  });
});

function lockedRepo(name: string) {
  const repo = makeRepo(undefined, { name });
  const { path } = repo.worktree('work');
  repo.git('worktree', 'lock', '--reason', 'on a stick', path);
  const isLocked = () => repo.git('worktree', 'list', '--porcelain').includes('locked');
  return { repo, path, isLocked, input: { repo: repo.path, target: path } };
}

async function planned(name, inputs) {
  const flow = new Flow(name, inputs);
  await flow.plan();
  return flow;
}

it('changes nothing until it is confirmed, and then only what is ticked', async () => {
  const [shop, api] = [lockedRepo('shop'), lockedRepo('api')];
  const flow = await planned('unlock', [shop.input, api.input]);
  expect([flow.state.stage, shop.isLocked(), api.isLocked()]).toEqual(['review', true, true]);

  const second = flow.state.parts[1];
  flow.tick([itemKey(second, second.report.plan.items[0].id)], false);
  await flow.confirm();
  expect([flow.state.stage, shop.isLocked(), api.isLocked()]).toEqual(['finished', false, true]);
  expect(resultsOf(flow.state).map(({ outcome }) => outcome)).toEqual(['done']);

  const { name, inputs } = undoOf(flow.state);
  await (await planned(name, inputs)).confirm();
  expect(shop.isLocked()).toBe(true);
});

it('shows the new plan when what was agreed to has changed', async () => {
  const { repo, path, input, isLocked } = lockedRepo('shop');
  const flow = await planned('unlock', [input]);
  repo.git('worktree', 'unlock', path);
  repo.git('worktree', 'lock', '--reason', 'for another reason', path);
  await flow.confirm();
  expect([flow.state.stage, flow.state.parts[0].report.state, isLocked()]).toEqual(['review', 'changed', true]);
  await flow.confirm();
  expect([flow.state.stage, isLocked()]).toEqual(['finished', false]);
});

it('carries on with the other repositories when one cannot be planned', async () => {
  const { input, isLocked } = lockedRepo('shop');
  const flow = await planned('unlock', [{ repo: sandbox(), target: 'work' }, input]);
  expect(flow.state.parts[0].error.code).toBe('not_a_repository');
  expect(isSafeInOneClick(flow.state)).toBe(false);
  await flow.confirm();
  expect(isLocked()).toBe(false);
});

it('starts no further repository once it is cancelled', async () => {
  const [shop, api] = [lockedRepo('shop'), lockedRepo('api')];
  const flow = await planned('unlock', [shop.input, api.input]);
  const confirming = flow.confirm();
  flow.cancel();
  await confirming;
  expect([flow.state.stage, api.isLocked()]).toEqual(['finished', true]);
});
