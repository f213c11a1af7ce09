import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from '../../../main/hosts/launch/project.mjs';
import { enterSandbox } from '../../support/isolate';

const folder = join(import.meta.dirname, '..');
const names = readdirSync(folder).flatMap((file) => /^(?!run\.)([\w-]+)\.(?:ts|mjs)$/.exec(file)?.[1] ?? []);
const [first = '', ...rest] = process.argv.slice(2);
// npm runs scripts in the package's folder, but paths were typed where the user stands.
process.chdir(process.env.INIT_CWD ?? '.');

if (!names.includes(first) && !existsSync(first)) {
  console.error(`Usage: npm run bench -- REPO [OPTIONS…]
       npm run bench -- NAME [ARGUMENTS…]

REPO is a clone or a mirror, which is only read. With refs/pull/*/head, verdicts are scored too.
The first lines of test/bench/all.ts list the options.
NAME is a script in test/bench: ${names.join(', ')}`);
  process.exit(2);
}

// A script reads its arguments from process.argv, and runs as it loads or through its default export.
const [name, args] = names.includes(first) ? [first, rest] : ['all', [first, ...rest]];
const script = ['ts', 'mjs'].map((extension) => join(folder, `${name}.${extension}`)).find(existsSync)!;
// What is timed is the code as it stands.
if (!['make-fleet', 'table'].includes(name) && !args.includes('--build-only')) build();
process.argv.splice(1, Infinity, script, ...args);
process.on('exit', enterSandbox());
process.on('SIGINT', () => process.exit(130));
const loaded = await import(/* @vite-ignore */ pathToFileURL(script).href);
await loaded.default?.(args);
