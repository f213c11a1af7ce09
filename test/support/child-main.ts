// Runs one procedure in a process of its own, and can die just before its Nth change to the world.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';

const { cwd, name, input, dieAt } = JSON.parse(process.argv[2]!);
const CHANGES = ['rename', 'rm', 'rmdir', 'unlink', 'link', 'symlink', 'cp', 'copyFile', 'writeFile', 'appendFile'];
const disposable = ['cache', 'locks'].map((folder) => join(process.env.AGENTWT_HOME!, folder));
let changes = 0;
let depth = 0;

function watch(owner: object, method: string, isChange: (...args: never[]) => boolean) {
  const original = Reflect.get(owner, method);
  Reflect.set(owner, method, (...args: never[]) => {
    if (depth === 0 && isChange(...args) && ++changes === dieAt) process.kill(-process.pid, 'SIGKILL');
    depth++;
    try {
      return original.apply(owner, args);
    } finally {
      depth--;
    }
  });
}

const isDisposable = (path: string) =>
  path.includes('agentwt-turn') || disposable.some((folder) => path.startsWith(folder));
const isLasting = (...args: unknown[]) => !args.slice(0, 2).map(String).some(isDisposable);
for (const method of CHANGES) {
  watch(fs, `${method}Sync`, isLasting);
  watch(fs.promises, method, isLasting);
}
watch(fs, 'rename', isLasting);
watch(
  childProcess,
  'spawn',
  (_program, _args, options?: { env?: NodeJS.ProcessEnv }) => !options?.env?.GIT_OPTIONAL_LOCKS,
);

void import('../../main/procedures').then(async ({ callProcedure }) => {
  process.stdout.write(JSON.stringify(await callProcedure(name, input, { cwd })));
});
