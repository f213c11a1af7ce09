import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { findProgram } from '../../../main/details/find-program';
import { sandbox } from '../../support/isolate';
import { gitIn } from './git';
import { command, type Contender } from './timing';

/** The program, if it is installed and its help shows that it is the one we mean. */
function installed(names: string[], sign: RegExp) {
  const found = names.flatMap((name) => findProgram(name) ?? []);
  return found.find((file) => sign.test(spawnSync(file, ['--help'], { encoding: 'utf8' }).stdout));
}

/** It checks branches out, and skips those that a worktree holds, so it gets a clone with the same branches. */
function deleteMergedBranches(program: string, repo: string): Contender {
  const clone = join(sandbox(), `dmb-${performance.now()}`);
  gitIn(repo)(['clone', '-q', '--shared', repo, clone]);
  const git = gitIn(clone);
  git(['fetch', '-q', '--update-head-ok', 'origin', '+refs/heads/*:refs/heads/*']);
  git(['remote', 'remove', 'origin']);
  git(['config', 'delete-merged-branches.configured', '5.0.0+']);
  const args = ['--dry-run', '--yes', '--effort', '3', '--branch', git(['branch', '--show-current'])];
  return command('git-delete-merged-branches --effort 3', [program, ...args], { cwd: clone });
}

/** The peers that are installed, each asked for its nearest answer to `status`. */
export function peersOn(repo: string, { worktrees }: { worktrees: boolean }): Contender[] {
  const dmb = installed(['git-delete-merged-branches', 'git-dmb'], /merged/i);
  const wt = installed(['wt'], /worktree/i);
  const clash = worktrees && installed(['clash'], /worktree/i);
  return [
    dmb && deleteMergedBranches(dmb, repo),
    wt && command('wt list --branches, warm', [wt, 'list', '--branches', '--format=json'], { cwd: repo }),
    clash && command('clash status', [clash, 'status', '--json'], { cwd: repo, accept: [0, 2] }),
  ].filter((peer): peer is Contender => Boolean(peer));
}
