import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { launchDesktop, startDisplay, writeSettings } from '../../e2e/launch';
import type { Build } from './builds';
import { stateOf } from './fleet-guard';

const PATIENCE_MS = 600_000;

export type AppWindow = Awaited<ReturnType<typeof openWindow>>;

/** A build in real Electron, on its way to the table of `repo`. `launchedAt` is before Playwright attaches. */
export async function openWindow(build: Build, repo: string) {
  writeSettings([{ path: repo }], { notifications: false }, build.env.AGENTWT_HOME);
  const display = await startDisplay();
  process.once('exit', display.stop);
  const launchedAt = Date.now();
  const app = await launchDesktop({ ...display.env, ...build.env }, build.root);
  const page = await app.firstWindow();
  page.setDefaultTimeout(PATIENCE_MS);

  /** The time of the first frame that has `present` and lacks `absent`. */
  async function shown(present: string, absent = ':not(*)'): Promise<number> {
    const seen = ([yes, no]) => document.querySelector(yes) && !document.querySelector(no) && Date.now();
    return (await page.waitForFunction(seen, [present, absent])).jsonValue();
  }

  /** A call over the bridge, timed in the page. */
  async function ask(name: string, input: object) {
    const { json, wallMs } = await page.evaluate(
      async (call) => {
        const started = performance.now();
        const packed = await window.agentwt.call(call.name, call.input, crypto.randomUUID());
        const result = typeof packed === 'string' ? JSON.parse(packed) : packed;
        return { wallMs: performance.now() - started, json: JSON.stringify(result) };
      },
      { name, input },
    );
    const { value, error } = JSON.parse(json);
    assert(!error, `${name} failed in the window: ${error?.message}`);
    return { answer: value, sample: { wallMs } };
  }

  /** Waits until the window's own reading has the branches and worktrees that git has. */
  async function caughtUp() {
    const expected = stateOf(repo);
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(250)) {
      const [{ phase, document, error }] = (await ask('fleet', {})).answer.repositories;
      assert(!error, error?.message);
      const rows = document?.rows.map(({ branch, head, worktree = '' }) => [branch, { head, worktree }]);
      if (phase === 'complete' && isDeepStrictEqual(Object.fromEntries(rows), expected)) return;
    }
    throw new Error('The window did not catch up with git.');
  }

  async function close() {
    await app.close();
    process.off('exit', display.stop);
    display.stop();
  }

  await page.waitForFunction(() => {
    const entry = [...document.querySelectorAll('nav button')].find(({ textContent }) =>
      textContent.startsWith('repo'),
    );
    entry?.click();
    return Boolean(entry);
  });
  return { page, launchedAt, shown, ask, caughtUp, close };
}

export async function withWindow<Value>(build: Build, repo: string, work: (window: AppWindow) => Promise<Value>) {
  const window = await openWindow(build, repo);
  return work(window).finally(window.close);
}
