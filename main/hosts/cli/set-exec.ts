import { AgentwtError } from '../../../shared/errors';
import { runUserCommand } from '../../checkouts/user-command';
import { findSet } from '../../sets/find-sets';
import { readScope } from '../../sets/scope';
import { print, printJson } from './print';
import type { Session } from './session';
import { toned } from './view';

/** Runs a command in each member in turn, whether or not an earlier one failed. Returns the exit code. */
export async function execInSet(name: string, command: string[], { cwd, json }: Session): Promise<number> {
  const set = findSet(await readScope(cwd()), name);
  const [blocker] = set.members.length === 0 ? set.blockers : [];
  if (blocker) throw new AgentwtError(blocker.code, blocker.message, blocker.remedy);

  // Without --json the command shares our terminal, so Ctrl-C reaches it by itself.
  const stopping = new AbortController();
  if (json) for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stopping.abort());
  const results = [];
  for (const { alias, path } of set.members) {
    if (!json) await print('stderr', [toned('strong', alias)]);
    const env = { AGENTWT_SET: set.name, AGENTWT_MEMBER: alias };
    const outcome = await runUserCommand(command, { cwd: path, env, attached: !json, signal: stopping.signal });
    results.push({ alias, path, ...outcome });
    if (!json && !outcome.ok) await print('stderr', [toned('bad', outcome.summary)]);
  }
  const failed = results.filter(({ ok }) => !ok).map(({ alias }) => alias);
  const error = { code: 'failed', message: `It failed in ${failed.join(', ')}.`, remedy: 'See `results`.' };
  if (json) printJson({ name: set.name, ok: failed.length === 0, results, ...(failed.length > 0 && { error }) });
  else if (failed.length > 0) await print('stderr', ['', toned('bad', error.message)]);
  return failed.length > 0 ? 1 : 0;
}
