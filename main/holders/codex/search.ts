import { readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { runProgram } from '../run-program';

interface Wanted {
  /** Files written since this time, in epoch milliseconds… */
  writtenSince: number;
  /** …that have changed or moved since this one. */
  changedSince: number;
  /** And the files of these threads, at any age. */
  threads: string[];
}

const ROLLOUT_NAME = /rollout-[\dT-]{19}-([\da-z-]+)(?:_[\da-z-]+)?\.jsonl$/;

export function threadOf(path: string): string | undefined {
  return ROLLOUT_NAME.exec(path)?.[1];
}

/** For systems without a `find` that will do, such as Windows. */
export function walkRollouts(folder: string, wanted: Wanted): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return walkRollouts(path, wanted);
    const thread = threadOf(path);
    const stats = thread && statSync(path, { throwIfNoEntry: false });
    if (!stats) return [];
    const isFresh = stats.mtimeMs >= wanted.writtenSince && stats.ctimeMs >= wanted.changedSince;
    return isFresh || wanted.threads.includes(thread) ? [path] : [];
  });
}

/**
 * A resumed rollout grows in place and changes no folder, so every file's time has to be looked at.
 * `find` does that in half of Node's time, and beside our other work instead of before it.
 */
export async function searchRollouts(folder: string, wanted: Wanted): Promise<string[]> {
  if (process.platform === 'win32') return walkRollouts(folder, wanted);
  const date = (time: number): string => new Date(time).toISOString().slice(0, 19).replace('T', ' ');
  const named = wanted.threads.flatMap((thread) => ['-o', '-name', `rollout-*-${thread}*`]);
  const tests = ['-newermt', date(wanted.writtenSince), '-newerct', date(wanted.changedSince), ...named];
  const { stdout, stderr } = await runProgram('find', [folder + sep, '(', ...tests, ')', '-print0']);
  // The walk names a folder that cannot be read, and serves where `find` knows no dates, as BusyBox's does not.
  const complained = stderr.split('\n').some((line) => line && !line.includes('No such file'));
  return complained ? walkRollouts(folder, wanted) : stdout.split('\0').filter(threadOf);
}
