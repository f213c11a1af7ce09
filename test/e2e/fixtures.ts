import { type ElectronApplication, expect, type Page, test as base } from '@playwright/test';
import axe from 'axe-core';
import { enterSandbox, sandbox } from '../support/isolate';
import { ABSENT, launchChromium, launchDesktop, launchServer, startDisplay, writeSettings } from './launch';

export { expect };

export const HOSTS = ['desktop', 'browser'] as const;

export interface OpenOptions {
  /** The repositories to watch. With these or `settings`, the settings file is written anew. */
  repositories?: { path: string }[];
  settings?: object;
  env?: Record<string, string>;
}

export interface OpenCockpit {
  page: Page;
  /** Only on the desktop. */
  app?: ElectronApplication;
}

type Open = (host: (typeof HOSTS)[number], options?: OpenOptions) => Promise<OpenCockpit>;

/**
 * Each test runs in a sandbox, so `makeRepo` and `agentwt` work as they do under vitest.
 * `open` starts the built app. An uncaught error or a breach of the CSP in its page fails the test.
 */
export const test = base.extend<{ sandbox: string; open: Open }, { display: Record<string, string> }>({
  display: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const { env, stop } = await startDisplay();
      await provide(env);
      stop();
    },
    { scope: 'worker' },
  ],

  sandbox: [
    // oxlint-disable-next-line no-empty-pattern
    async ({}, provide) => {
      const leave = enterSandbox();
      await provide(sandbox());
      leave();
    },
    { auto: true },
  ],

  async open({ sandbox: cwd, display }, provide) {
    const closers: (() => Promise<unknown>)[] = [];
    const faults: string[] = [];
    const guard = (page: Page) => {
      page.on('pageerror', (error) => faults.push(error.stack ?? error.message));
      page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
      return page;
    };

    await provide(async (host, { repositories, settings, env = {} } = {}) => {
      base.skip(Boolean(ABSENT[host]), ABSENT[host] || undefined);
      if (repositories || settings) writeSettings(repositories ?? [], settings);
      if (host === 'desktop') {
        const app = await launchDesktop({ ...display, ...env });
        closers.push(() => app.close());
        const page = guard(await app.firstWindow());
        await page.waitForURL(/^agentwt:/);
        return { app, page };
      }
      const server = await launchServer(cwd, { env });
      closers.push(server.stop);
      const browser = await launchChromium();
      closers.push(() => browser.close());
      const permissions = ['clipboard-read', 'clipboard-write'];
      const page = guard(await browser.newPage({ viewport: { width: 1360, height: 860 }, permissions }));
      await page.goto(server.url);
      return { page };
    });

    for (const close of closers.reverse()) await close();
    expect(faults).toEqual([]);
  },
});

/** What axe finds on the page as it stands, in words. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  // The CSP would refuse a script element.
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run()');
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}: ${node.failureSummary}`));
}
