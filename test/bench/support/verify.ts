import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Row, StatusDocument } from '../../../shared/status';
import { integratedByBaseline } from './baseline';
import { type Git, gitIn, linesOf, mergeAll, withScratchGit, worktreesOf } from './git';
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
export function snapshotOf({ worktree, head }: Row, git: Git, scratch: string) {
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
export function verifyOrder(repo: string, { rows, train }: StatusDocument) {
  assert.deepEqual(rows.flatMap(({ worktree }) => worktree ?? []).sort(), worktreesOf(repo).sort());
  for (const { worktree, dirty } of rows)
    assert.equal(!dirty!.clean || dirty!.noise > 0, isDirty(worktree!), `edits in ${worktree}`);
  assert(train, 'there is a train');
  return withScratchGit(repo, (git, scratch) => {
    const merged = (tree: string, ...parents: string[]) =>
      git(['commit-tree', '-m', 'Merge', ...parents.flatMap((parent) => ['-p', parent]), tree]);
    const open = rows.filter(({ verdicts, dirty }) => /pending|partial/.test(verdicts!.state) || !dirty!.clean);
    const tips = new Map(open.map((row) => [row.id, snapshotOf(row, git, scratch)]));
    const onTrunk = mergeAll(
      git,
      open.map(({ id }) => [train.base, tips.get(id)!]),
    );
    assert.deepEqual(
      open.map(({ label, order }) => [label, !order?.trunk_conflict]),
      open.map(({ label }, i) => [label, Boolean(onTrunk[i])]),
    );

    const landed = open.flatMap((row, i) =>
      onTrunk[i] ? { row, commit: merged(onTrunk[i], train.base, tips.get(row.id)!) } : [],
    );
    const pairs = landed.flatMap((a, i) => landed.slice(i + 1).map((b) => [a, b]));
    const forth = mergeAll(
      git,
      pairs.map(([a, b]) => [a.commit, tips.get(b.row.id)!]),
    );
    const back = mergeAll(
      git,
      pairs.map(([a, b]) => [b.commit, tips.get(a.row.id)!]),
    );
    for (const [i, [a, b]] of pairs.entries()) {
      const claimed = a.row.order?.conflicts_with.some(({ row }) => row === b.row.id) ?? false;
      // Where the outcome depends on which lands first, either answer is right.
      assert(claimed ? !(forth[i] && back[i]) : forth[i] || back[i], `${a.row.label} with ${b.row.label}`);
    }

    const steps = train.steps.filter(({ outcome }) => outcome === 'lands');
    let tip = train.base;
    for (const { row } of steps) {
      const [tree] = mergeAll(git, [[tip, tips.get(row)!]]);
      assert(tree, `${row} lands at its place in the train`);
      tip = merged(tree, tip, tips.get(row)!);
    }
    return `${forth.filter((tree) => !tree).length} of ${pairs.length} pairs conflict, and ${steps.length} rows land`;
  });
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
