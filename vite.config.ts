import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions } from 'vite';

/** Everything that runs on Node is bundled as CommonJS for Node 18, the oldest that an Electron we test has. */
function nodeBundle(folder: string, input: Record<string, string>): EnvironmentOptions {
  return {
    consumer: 'server',
    resolve: { noExternal: true, external: ['electron', '@parcel/watcher'] },
    build: {
      target: 'node18',
      outDir: `../dist/${folder}`,
      emptyOutDir: true,
      copyPublicDir: false,
      rolldownOptions: {
        input,
        output: { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: 'chunks/[name]-[hash].cjs' },
      },
    },
  };
}

export default defineConfig({
  root: 'renderer',
  base: './',
  logLevel: 'warn',
  plugins: [react()],
  builder: {},
  environments: {
    client: { build: { target: 'chrome114', outDir: '../dist/renderer', emptyOutDir: true, assetsInlineLimit: 0 } },
    cli: nodeBundle('cli', { agentwt: `${import.meta.dirname}/main/hosts/cli/main.ts` }),
  },
});
