import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import type { TestContext } from 'vitest';

/** Runs `work` while `at` is a mount: by default a new tmpfs, which is also a second device. */
export async function withMount(
  { skip }: Pick<TestContext, 'skip'>,
  at: string,
  work: () => Promise<void>,
  source = ['-t', 'tmpfs', 'tmpfs'],
) {
  mkdirSync(at, { recursive: true });
  if (process.platform !== 'linux' || spawnSync('mount', [...source, at]).status !== 0)
    skip('It needs to mount, as root on Linux.');
  try {
    await work();
  } finally {
    execFileSync('umount', ['--lazy', at]);
  }
}
