import { inEachCheckout } from './each-checkout';
import type { BytePath } from './paths';
import { type GitPlace, readGit, recordsOf } from './run';

export interface FlaggedPath {
  path: BytePath;
  assumeUnchanged: boolean;
  /** Also set on every file outside a sparse checkout's cone, which is then absent from the disk. */
  skipWorktree: boolean;
}

const LIST = ['ls-files', '-v', '-z', '--sparse'];

/** Whether any of these checkouts has a flagged file. Few do, so one look at them all saves a process for each. */
export async function haveFlaggedPaths(place: GitPlace, checkouts: readonly string[]): Promise<boolean> {
  let [found, before] = [false, '\0'];
  await readGit(place, inEachCheckout(checkouts, LIST), {
    onOutput(chunk) {
      const text = before + chunk.toString('latin1');
      // oxlint-disable-next-line no-control-regex
      found ||= /\0[a-zS]/.test(text);
      before = text.at(-1)!;
    },
  });
  return found;
}

/** The tracked files whose edits `git status` does not look for. */
export async function readFlaggedPaths(checkout: GitPlace): Promise<FlaggedPath[]> {
  const records = recordsOf(await readGit(checkout, LIST), '\0', 'latin1');
  return records
    .filter((record) => /^[a-zS]/.test(record) && !record.endsWith('/'))
    .map((record) => ({
      path: record.slice(2) as BytePath,
      assumeUnchanged: /^[a-z]/.test(record),
      skipWorktree: /^[sS]/.test(record),
    }));
}
