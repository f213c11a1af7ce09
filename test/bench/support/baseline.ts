import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { linesOf } from './git';

export type BaselineKind = 'list' | 'pairs' | 'floor';

/** The command that replays the peers' git work on `repo`. See baseline.sh. */
export function baseline(kind: BaselineKind, repo: string) {
  return ['bash', join(import.meta.dirname, 'baseline.sh'), kind, repo];
}

/** The branches that the replay of `wt list` takes for integrated. */
export function integratedByBaseline(repo: string) {
  const [program, ...args] = baseline('list', repo);
  const verdicts = linesOf(execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' })).map((line) =>
    line.split(' '),
  );
  return new Set(verdicts.filter(([verdict]) => verdict === 'integrated').map(([, branch]) => branch));
}
