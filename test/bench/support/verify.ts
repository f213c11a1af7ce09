import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Row, StatusDocument } from '../../../shared/status';
import { checkOrder } from '../../support/order-oracle';
import { integratedByBaseline } from './baseline';
import { type Git, gitIn, linesOf, withScratchGit, worktreesOf } from './git';
import { describeScore, scoreVerdicts } from './score';

export function isDirty(worktree: string) {
  return gitIn(worktree)(['--no-optional-locks', 'status', '--porcelain']) !== '';
}

/** Every branch is judged and no proof is false. Returns the score in words, with what only the baseline finds. */
export function verifyVerdicts(repo: string, document: StatusDocument) {
  const branches = linesOf(gitIn(repo)(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads']));
  assert.deepEqual(document.rows.map(({ branch }) => branch).sort(), branches.sort(), 'every branch has one row');
  assert.deepEqual(
    document.rows.filter(({ verdicts }) => !verdicts).map(({ label }) => label),
    [],
    'no verdict is unknown',
  );
  const score = scoreVerdicts(repo, document);
  assert.deepEqual(score.falseProofs, [], 'no proof is false');
  const integrated = integratedByBaseline(repo);
  const missed = document.rows.filter(
    ({ branch, verdicts }) => integrated.has(branch!) && /pending|partial/.test(verdicts!.state),
  );
  return `${describeScore(score)}, ${missed.length} more that the baseline calls integrated ${missed.map(({ label }) => label).join(' ')}`.trimEnd();
}

/** A commit of everything in a row's worktree, by `git add -A` on a copy of its index. */
function snapshotOf({ worktree, head }: Row, git: Git, scratch: string) {
  if (!isDirty(worktree!)) return head!;
  const options = { cwd: worktree, env: { GIT_INDEX_FILE: join(scratch, 'index') } };
  copyFileSync(
    git(['rev-parse', '--path-format=absolute', '--git-path', 'index'], { cwd: worktree }),
    options.env.GIT_INDEX_FILE,
  );
  git(['add', '-A'], options);
  return git(['commit-tree', '-m', 'Snapshot', '-p', head!, git(['write-tree'], options)]);
}

/** The conflicts equal those of merging every pair with plain git, and the train's steps merge in their order. */
export function verifyOrder(repo: string, document: StatusDocument) {
  const { rows, train } = document;
  assert.deepEqual(rows.flatMap(({ worktree }) => worktree ?? []).sort(), worktreesOf(repo).sort());
  for (const { worktree, dirty } of rows)
    assert.equal(!dirty!.clean || dirty!.noise > 0, isDirty(worktree!), `edits in ${worktree}`);
  assert(train, 'there is a train');
  const { faults, pairs, conflicts, steps } = checkOrder(document);
  assert(faults.length === 0, faults.join('\n'));
  return `${conflicts} of ${pairs} ordered pairs conflict, and ${steps} steps go as predicted`;
}

/** By path, the ids of the worktrees whose files differ from the trunk as it was at their fork, and as it is now. */
export function changersByPath(repo: string, { rows, trunk }: StatusDocument) {
  return withScratchGit(repo, (git, scratch) => {
    const changers = new Map<string, string[]>();
    const changed = (from: string, to: string) =>
      git(['diff-tree', '-r', '-z', '--name-only', from, to]).split('\0').slice(0, -1);
    for (const row of rows) {
      const tip = snapshotOf(row, git, scratch);
      const isOpen = /pending|partial|reverted/.test(row.verdicts!.state);
      const unlikeTrunk = new Set(changed(trunk.branch!, tip));
      for (const path of changed(isOpen ? git(['merge-base', trunk.branch!, row.head!]) : row.head!, tip)) {
        if (unlikeTrunk.has(path)) changers.set(path, [...(changers.get(path) ?? []), row.id]);
      }
    }
    return changers;
  });
}
