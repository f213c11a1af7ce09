import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as z from 'zod';
import type { PullRequest } from '../../shared/details';
import { childEnvironment } from '../git/run';
import { parseRecord } from '../holders/bounded-files';

const check = z.object({ status: z.string().nullish(), conclusion: z.string().nullish(), state: z.string().nullish() });
const listing = z.array(
  z.object({
    number: z.int(),
    title: z.string(),
    url: z.string(),
    state: z.string(),
    isDraft: z.boolean(),
    isCrossRepository: z.boolean(),
    headRefName: z.string(),
    headRefOid: z.string(),
    statusCheckRollup: z.array(check).nullish(),
  }),
);
export type Listed = z.infer<typeof listing>[number];

const FIELDS = 'number,title,url,state,isDraft,isCrossRepository,headRefName,headRefOid';
export const MOST_OPEN = 300;
const MOST_CLOSED = 200;
const FAILED = ['FAILURE', 'ERROR', 'TIMED_OUT', 'CANCELLED', 'ACTION_REQUIRED', 'STARTUP_FAILURE'];
const PASSED = ['SUCCESS', 'NEUTRAL', 'SKIPPED'];

/** An outcome that we do not know is pending, never passing. */
export function checksOf({ statusCheckRollup }: Listed): PullRequest['checks'] {
  const outcomes = (statusCheckRollup ?? []).map(({ conclusion, state }) => conclusion || state || '');
  if (outcomes.length === 0) return undefined;
  if (outcomes.some((outcome) => FAILED.includes(outcome))) return 'failing';
  return outcomes.every((outcome) => PASSED.includes(outcome)) ? 'passing' : 'pending';
}

/** Two calls, however many branches there are. Checks are slow to list, so only open pull requests get them. */
export async function listPullRequests(gh: string, cwd: string): Promise<{ open: Listed[]; closed: Listed[] }> {
  const env = { ...childEnvironment(), GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1', NO_COLOR: '1' };
  const unset = { GH_REPO: undefined, GH_FORCE_TTY: undefined, CLICOLOR_FORCE: undefined };
  const list = async (state: string, limit: number, fields: string): Promise<Listed[]> => {
    const args = ['pr', 'list', '--state', state, '--limit', String(limit), '--json', fields];
    const options = { cwd, env: { ...env, ...unset }, timeout: 60_000, maxBuffer: 64 << 20, windowsHide: true };
    const { stdout } = await promisify(execFile)(gh, args, options).catch((error: Error & { stderr?: string }) => {
      throw new Error(error.stderr?.trim() || 'it gave no answer');
    });
    const parsed = listing.safeParse(parseRecord(Buffer.from(stdout)));
    if (!parsed.success) throw new Error('its answer is not a list of pull requests');
    return parsed.data;
  };
  const [open, closed] = await Promise.all([
    list('open', MOST_OPEN, `${FIELDS},statusCheckRollup`),
    list('closed', MOST_CLOSED, FIELDS),
  ]);
  return { open, closed };
}
