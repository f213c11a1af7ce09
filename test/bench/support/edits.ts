import { copyFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { Row, StatusDocument } from '../../../shared/status';
import { type Git, gitIn, withScratchGit } from './git';

/** Who changes what in a fleet, by plain git. */
export interface Edits {
  /** The worktrees with uncommitted edits. */
  dirty: string[];
  /** By path, most contested first: the rows whose file differs from the trunk as it was at their fork, and as it is now. */
  changers: Map<string, string[]>;
}

/** A commit of everything in a row's worktree, by `git add -A` on a copy of its index. */
function snapshotOf({ worktree: cwd, head }: Row, git: Git, scratch: string) {
  const index = join(scratch, 'index');
  copyFileSync(git(['rev-parse', '--path-format=absolute', '--git-path', 'index'], { cwd }), index);
  utimesSync(index, 1, 1);
  const options = { cwd, env: { GIT_INDEX_FILE: index } };
  git(['add', '-A'], options);
  return git(['commit-tree', '-m', 'Snapshot', '-p', head!, git(['write-tree'], options)]);
}

/** The paths that differ between the commits of each pair. */
function diffAll(git: Git, pairs: string[][]) {
  const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
  const fields = git(['diff-tree', '--stdin', '--always', '-r', '-z'], { input }).split('\0').slice(0, -1);
  const diffs: Set<string>[] = [];
  for (let i = 0; i < fields.length; i++) {
    if (fields[i].startsWith(':')) diffs.at(-1)!.add(fields[++i]);
    else diffs.push(new Set());
  }
  return diffs;
}

export function readEdits({ repo, rows, trunk }: StatusDocument): Edits {
  const dirty = rows.map(({ id }) => id).filter((id) => gitIn(id)(['--no-optional-locks', 'status', '--porcelain']));
  return withScratchGit(repo.path, (git, scratch) => {
    const trunkHead = git(['rev-parse', trunk.branch!]);
    const tips = rows.map((row) => (dirty.includes(row.id) ? snapshotOf(row, git, scratch) : row.head!));
    const startOf = ({ verdicts, head }: Row) =>
      /pending|partial|reverted/.test(verdicts!.state) ? git(['merge-base', trunkHead, head!]) : head!;
    const own = diffAll(
      git,
      rows.map((row, i) => [tips[i], startOf(row)]),
    );
    const unlikeTrunk = diffAll(
      git,
      tips.map((tip) => [tip, trunkHead]),
    );
    const changers = new Map<string, string[]>();
    for (const [i, { id }] of rows.entries()) {
      for (const path of own[i]) if (unlikeTrunk[i].has(path)) changers.set(path, [...(changers.get(path) ?? []), id]);
    }
    return { dirty, changers: new Map([...changers].sort(([, a], [, b]) => b.length - a.length)) };
  });
}
