// Node 20 cannot run TypeScript, so Vite loads the benchmark.
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';

await runnerImport(fileURLToPath(new URL('support/main.ts', import.meta.url)), {
  configFile: false,
  logLevel: 'error',
});
