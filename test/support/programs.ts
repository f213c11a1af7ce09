import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { sandbox } from './isolate';

/** Puts a shell script first on the PATH for the running test. */
export function installProgram(name: string, script: string) {
  const folder = join(sandbox(), 'bin');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const before = process.env.PATH!;
  if (before.startsWith(folder)) return;
  process.env.PATH = folder + delimiter + before;
  onTestFinished(() => void (process.env.PATH = before));
}
