import { defineConfig } from 'vitest/config';
import type { Reporter } from 'vitest/node';
import { reportSkips } from './test/support/skips.ts';

const skipReporter: Reporter = {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    const reasons = skipped.map((test) => (test.result() as { note?: string }).note ?? test.module.relativeModuleId);
    if (reportSkips(reasons)) process.exitCode = 1;
  },
};

export default defineConfig({
  test: {
    // Tests mostly wait for git, so every core gets a worker.
    maxWorkers: '100%',
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    reporters: ['default', skipReporter],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
