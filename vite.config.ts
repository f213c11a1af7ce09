import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions, type Plugin } from 'vite';

// Vite would follow a NODE_ENV that it inherits, as it does in the benchmarks, and bundle React's slow development build.
process.env.NODE_ENV = 'production';

const inProject = (path: string): string => join(import.meta.dirname, path);

/** Everything that runs on Node is bundled as CommonJS for Node 18, the oldest that an Electron we test has. */
function nodeBundle(
  folder: string,
  name: string,
  entry: string,
  { oneFile = true, minify = false } = {},
): EnvironmentOptions {
  return {
    consumer: 'server',
    resolve: { noExternal: true, external: ['electron'] },
    build: {
      target: 'node18',
      minify,
      outDir: `../dist/${folder}`,
      emptyOutDir: true,
      copyPublicDir: false,
      rolldownOptions: {
        input: { [name]: inProject(entry) },
        output: {
          format: 'cjs',
          entryFileNames: '[name].cjs',
          chunkFileNames: 'chunks/[name]-[hash].cjs',
          codeSplitting: !oneFile,
        },
      },
    },
  };
}

/** Puts files, as they are, into a folder of one environment's output. */
function copyInto(environment: string, folder: string, files: string[]): Plugin {
  return {
    name: `copy-into-${environment}`,
    applyToEnvironment: ({ name }) => name === environment,
    generateBundle() {
      for (const file of files) {
        this.emitFile({ type: 'asset', fileName: folder + basename(file), source: readFileSync(inProject(file)) });
      }
    },
  };
}

export default defineConfig({
  root: 'renderer',
  base: './',
  logLevel: 'warn',
  plugins: [
    react(),
    copyInto('desktop', '', ['main/hosts/desktop/icon.png']),
    copyInto('cli', 'swagger/', [
      'main/hosts/http/swagger/index.html',
      'main/hosts/http/swagger/start.js',
      ...['swagger-ui.css', 'swagger-ui-bundle.js', 'swagger-ui-bundle.js.LICENSE.txt', 'LICENSE', 'NOTICE'].map(
        (name) => `node_modules/swagger-ui-dist/${name}`,
      ),
    ]),
  ],
  builder: {},
  environments: {
    client: {
      build: {
        target: 'chrome114',
        outDir: '../dist/renderer',
        emptyOutDir: true,
        // The CSP takes no font as a data URL.
        assetsInlineLimit: 0,
        // Nothing is loaded over a network.
        chunkSizeWarningLimit: 2000,
        reportCompressedSize: false,
      },
    },
    cli: nodeBundle('cli', 'agentwt', 'main/hosts/cli/main.ts', { oneFile: false }),
    desktop: nodeBundle('desktop', 'main', 'main/hosts/desktop/main.ts'),
    engine: nodeBundle('engine', 'engine', 'main/hosts/desktop/engine.ts', { minify: true }),
    preload: nodeBundle('preload', 'preload', 'preload/index.ts'),
  },
});
