import { inEachCheckout, OWN_GIT_DIR } from './each-checkout';
import type { BytePath } from './paths';
import { GitError, type GitPlace, readGit, recordsOf } from './run';

export interface ChangedPath {
  /** Ends with `/` for an untracked folder that git did not enter. */
  path: BytePath;
  staged?: boolean;
  unstaged?: boolean;
  /** No file is there any more. */
  deleted?: boolean;
  untracked?: boolean;
  conflicted?: boolean;
  submodule?: boolean;
}

const STATUS = [
  'status',
  '--porcelain=v2',
  '-z',
  '--branch',
  '--no-ahead-behind',
  '--no-renames',
  '--untracked-files=normal',
  '--ignore-submodules=none',
];
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10, '?': 1 };

/** Splits the output of one or more `git status` runs, each of which opens with a `branch.oid` header. */
export function parseStatuses(records: string[]): ChangedPath[][] {
  const statuses: ChangedPath[][] = [];
  for (const record of records) {
    if (record.startsWith('# branch.oid ')) statuses.push([]);
    const fields = record.split(' ');
    const [kind = '', states = '', submodule = ''] = fields;
    if (!Object.hasOwn(FIELDS_BEFORE_PATH, kind)) continue;
    const path = fields.slice(FIELDS_BEFORE_PATH[kind]).join(' ') as BytePath;
    if (kind === '?') statuses.at(-1)?.push({ path, untracked: true });
    else if (kind === 'u') statuses.at(-1)?.push({ path, conflicted: true });
    else {
      const [staged, unstaged] = [states[0] !== '.', states[1] !== '.'];
      statuses
        .at(-1)
        ?.push({ path, staged, unstaged, deleted: states[1] === 'D', submodule: submodule.startsWith('S') });
    }
  }
  return statuses;
}

/** Git only warns about a folder that it cannot open, and then calls the checkout clean. */
function rejectBlindSpots(stderr: string): void {
  if (/could not open directory|Permission denied/.test(stderr)) throw new GitError(['status'], stderr);
}

export async function readStatuses(place: GitPlace, checkouts: string[]): Promise<ChangedPath[][]> {
  const result = await readGit(place, inEachCheckout(checkouts, STATUS)).catch((error: unknown) => {
    throw error instanceof GitError ? new GitError(['status'], error.stderr) : error;
  });
  rejectBlindSpots(result.stderr);
  const statuses = parseStatuses(recordsOf(result, '\0', 'latin1'));
  if (statuses.length !== checkouts.length) throw new GitError(['status'], 'its answer was cut short');
  return statuses;
}

/** Every untracked file that is not ignored. A nested checkout is one path that ends with `/`. */
export async function readUntracked(checkout: GitPlace): Promise<BytePath[]> {
  const result = await readGit(checkout, [...OWN_GIT_DIR, 'ls-files', '--others', '--exclude-standard', '-z']);
  rejectBlindSpots(result.stderr);
  return recordsOf(result, '\0', 'latin1') as BytePath[];
}
