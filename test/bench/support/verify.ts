import assert from 'node:assert/strict';
import type { StatusDocument } from '../../../shared/status';
import { checkOrder } from '../../support/order-oracle';
import { integratedByBaseline } from './baseline';
import type { Edits } from './edits';
import { gitIn, linesOf, worktreesOf } from './git';
import { samplePairs } from './sample-pairs';
import { describeScore, scoreVerdicts } from './score';

/** Every branch is judged and no proof is false. Returns the score in words, with what only the baseline finds. */
export function verifyVerdicts(repo: string, document: StatusDocument, { withBaseline = true } = {}) {
  const branches = linesOf(gitIn(repo)(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads']));
  assert.deepEqual(document.rows.map(({ branch }) => branch).sort(), branches.sort(), 'every branch has one row');
  assert.deepEqual(
    document.rows.filter(({ verdicts }) => !verdicts).map(({ label }) => label),
    [],
    'no verdict is unknown',
  );
  const score = scoreVerdicts(repo, document);
  assert.deepEqual(score.falseProofs, [], 'no proof is false');
  if (!withBaseline) return describeScore(score);
  const integrated = integratedByBaseline(repo);
  const missed = document.rows.filter(
    ({ branch, verdicts }) => integrated.has(branch!) && /pending|partial/.test(verdicts!.state),
  );
  return `${describeScore(score)}, ${missed.length} more that the baseline calls integrated ${missed.map(({ label }) => label).join(' ')}`.trimEnd();
}

/** The rows are git's worktrees with their edits, conflicts equal those of plain git, and the train merges in order. */
export function verifyOrder(document: StatusDocument, { dirty, changers }: Edits, sampled = false) {
  const { repo, rows, train } = document;
  assert.deepEqual(rows.flatMap(({ worktree }) => worktree ?? []).sort(), worktreesOf(repo.path).sort());
  for (const row of rows)
    assert.equal(!row.dirty!.clean || row.dirty!.noise > 0, dirty.includes(row.id), `edits in ${row.id}`);
  assert(train, 'there is a train');
  const { faults, pairs, conflicts, steps } = checkOrder(
    document,
    sampled ? samplePairs(document, changers) : undefined,
  );
  assert(faults.length === 0, faults.join('\n'));
  return `${conflicts} of ${pairs} ${sampled ? 'sampled ' : ''}ordered pairs conflict, and ${steps} steps go as predicted`;
}

/** Without what the clock changes between two calls. */
export function timeless(answer: unknown) {
  return JSON.parse(JSON.stringify(answer, (key, value) => (/^(age|now$)|_at$/.test(key) ? undefined : value)));
}

export function verdictsOf({ rows }: StatusDocument) {
  return rows.map(({ id, verdicts, contained_in }) => ({ id, verdicts, contained_in }));
}
