import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gitIn, linesOf, pullRequestHeads, pullRequestNumber, succeeds, worktreesOf } from './git';

const FORK_POINTS = 8;

/**
 * Builds OUT/repo, a clone of `source` with `main` wound back by `live` commits, and returns its path.
 * Each of those commits becomes the work of a worktree `claude/live-K`, forked up to 7 commits behind `main`;
 * in every fourth it is left uncommitted. `landed` more worktrees hold pull requests that `main` already has,
 * where `source` has their refs. The same inputs give the same commits.
 */
export async function makeFleet(source: string, out: string, live: number, landed = Math.floor(live / 4)) {
  [source, out] = [resolve(source), resolve(out)];
  if (existsSync(out)) throw new Error(`${out} exists already.`);
  const history = linesOf(gitIn(source)(['rev-list', '--first-parent', `-n${live + FORK_POINTS}`, 'HEAD']));
  if (history.length < live + FORK_POINTS) {
    throw new Error(
      `A fleet of ${live} needs ${live + FORK_POINTS} commits on the trunk; ${source} has ${history.length}.`,
    );
  }
  const repo = join(out, 'repo');
  mkdirSync(repo, { recursive: true });
  const git = gitIn(repo);
  git(['clone', '-q', '--no-checkout', '--single-branch', '--no-tags', source, repo]);
  for (const setting of ['user.name Fleet', 'user.email fleet@example.invalid', 'gc.auto 0'])
    git(['config', ...setting.split(' ')]);
  const cloned = git(['branch', '--show-current']);
  git(['checkout', '-q', '-B', 'main', history[live]]);
  if (cloned && cloned !== 'main') git(['branch', '-q', '-D', cloned]);
  git(['remote', 'remove', 'origin']);

  for (let k = 0; k < live; k++) {
    const cwd = join(out, `repo-wt/claude/live-${k}`);
    git(['worktree', 'add', '-q', '-b', `claude/live-${k}`, cwd, history[live + (k % FORK_POINTS)]]);
    // What does not apply is committed as it stands.
    succeeds(() => git(['cherry-pick', '-n', '-m', '1', '-X', 'theirs', history[k]], { cwd }));
    git(['add', '-A'], { cwd });
    git(
      ['commit', '-q', '--allow-empty', '--allow-empty-message', '-m', git(['log', '-1', '--format=%s', history[k]])],
      { cwd },
    );
    if (k % 4 === 3) git(['reset', '-q', 'HEAD^'], { cwd });
  }

  const heads = pullRequestHeads(source);
  const numbers = linesOf(git(['log', '--first-parent', '-n2000', '--format=%s', 'main'])).map(pullRequestNumber);
  for (const number of [...new Set(numbers)].filter((candidate) => heads.has(candidate!)).slice(0, landed)) {
    const branch = `claude/pr-${number}`;
    git(['fetch', '-q', '--no-tags', source, `refs/pull/${number}/head:refs/heads/${branch}`]);
    git(['worktree', 'add', '-q', join(out, 'repo-wt', branch), branch]);
  }
  await settle(repo);
  return repo;
}

/** As in a fleet that has stood for a while, no index is so new that git must distrust it. */
export async function settle(repo: string, worktrees = worktreesOf(repo)) {
  await sleep(1100);
  for (const worktree of worktrees) gitIn(worktree)(['status']);
}

/** Builds a bare clone at `out` whose branches `pr/NUMBER` are the newest `count` pull requests of `source`. */
export function makePullRequestRepo(source: string, out: string, count = Infinity) {
  [source, out] = [resolve(source), resolve(out)];
  gitIn(source)(['clone', '-q', '--bare', '--shared', '--single-branch', '--no-tags', source, out]);
  const git = gitIn(out);
  git(['remote', 'remove', 'origin']);
  const newest = [...pullRequestHeads(source)].slice(-count);
  git(['update-ref', '--stdin'], {
    input: newest.map(([number, head]) => `create refs/heads/pr/${number} ${head}\n`).join(''),
  });
  git(['pack-refs', '--all']);
  return out;
}
