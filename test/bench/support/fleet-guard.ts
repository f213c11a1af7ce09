import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { settle } from './fleet';
import { gitIn, linesOf } from './git';

/** By branch. */
export type FleetState = Record<string, { head: string; worktree: string }>;

export function stateOf(repo: string): FleetState {
  const format = '--format=%(refname:lstrip=2)%00%(objectname)%00%(worktreepath)';
  const branches = linesOf(gitIn(repo)(['for-each-ref', format, 'refs/heads'])).map((line) => line.split('\0'));
  return Object.fromEntries(branches.map(([branch, head, worktree]) => [branch, { head, worktree }]));
}

/**
 * Puts a fleet back with plain git, after changes to its trunk and its clean worktrees.
 * What it needs for that stays beside the fleet until `release`, so the next run repairs an interrupted one.
 */
export class FleetGuard {
  readonly state: FleetState;
  private readonly saved: string;
  private readonly touched = new Set<string>();

  constructor(private readonly repo: string) {
    this.saved = `${repo}-as-it-was`;
    const file = join(this.saved, 'state.json');
    if (!existsSync(file)) {
      cpSync(join(repo, '.git/logs'), join(this.saved, 'logs'), { recursive: true });
      writeFileSync(file, JSON.stringify(stateOf(repo)));
    }
    this.state = JSON.parse(readFileSync(file, 'utf8'));
  }

  isAsItWas() {
    return isDeepStrictEqual(stateOf(this.repo), this.state);
  }

  putBack() {
    const git = gitIn(this.repo);
    const now = stateOf(this.repo);
    for (const branch of new Set([...Object.keys(now), ...Object.keys(this.state)])) {
      const [is, was] = [now[branch], this.state[branch]];
      if (isDeepStrictEqual(is, was)) continue;
      if (!was) {
        if (is.worktree) git(['worktree', 'remove', is.worktree]);
        git(['branch', '-D', branch]);
        continue;
      }
      if (!is?.worktree) git(['worktree', 'add', '-B', branch, was.worktree, was.head]);
      else if (is.worktree !== was.worktree) git(['worktree', 'move', is.worktree, was.worktree]);
      git(['reset', '--hard', was.head], { cwd: was.worktree });
      // Verdicts read the reflog.
      const reflog = join('logs/refs/heads', branch);
      cpSync(join(this.saved, reflog), join(this.repo, '.git', reflog));
      this.touched.add(was.worktree);
    }
    assert(this.isAsItWas(), `${this.repo} cannot be put back. Delete its fleet's folder to have it built again.`);
  }

  async release() {
    this.putBack();
    cpSync(join(this.saved, 'logs'), join(this.repo, '.git/logs'), { recursive: true });
    await settle(this.repo, [...this.touched]);
    rmSync(this.saved, { recursive: true });
  }
}
