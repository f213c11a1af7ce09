import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { shellCommand } from '../../shared/text';
import { sandbox } from './isolate';

const PATH = process.env.PATH;

/** Puts a script ahead of git on the PATH that notes each call and then runs the real git. */
export function countGit() {
  const folder = mkdtempSync(join(sandbox(), 'count-git-'));
  const log = join(folder, 'calls');
  const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8', env: { PATH } }).trim();
  writeFileSync(log, '');
  writeFileSync(
    join(folder, 'git'),
    `#!/bin/sh\necho "$*" >> ${shellCommand(log)}\nexec ${shellCommand(real)} "$@"\n`,
    {
      mode: 0o755,
    },
  );
  process.env.PATH = folder + delimiter + PATH;
  let taken = 0;
  return {
    /** The arguments of each call since the last `take`. */
    take() {
      const calls = readFileSync(log, 'utf8').split('\n').slice(taken, -1);
      taken += calls.length;
      return calls;
    },
  };
}
