import { execFileSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { onTestFinished, type TestContext } from 'vitest';

/** Sets an environment variable for the running test. */
export function setEnv(name: string, value: string) {
  const before = process.env[name];
  process.env[name] = value;
  onTestFinished(() => {
    if (before === undefined) delete process.env[name];
    else process.env[name] = before;
  });
}

/** Gives the running test a git that has reftable: the one in the folder `AGENTWT_TEST_NEW_GIT`, or the usual one. */
export function selectNewGit({ skip }: Pick<TestContext, 'skip'>) {
  const folder = process.env.AGENTWT_TEST_NEW_GIT;
  if (folder) setEnv('PATH', folder + delimiter + process.env.PATH);
  const [major, minor] = execFileSync('git', ['version'], { encoding: 'utf8' }).match(/\d+/g)!.map(Number);
  if (major === 2 && minor < 45) skip('It needs git 2.45 or newer: set AGENTWT_TEST_NEW_GIT to the folder of one.');
}
