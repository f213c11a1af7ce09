import type { Containment, Row, VerdictState } from './status';
import { count, shortOid } from './text';

const STATE_WORDS: Record<VerdictState, string> = {
  base: 'base',
  no_work: 'no work',
  integrated: 'landed',
  reverted: 'reverted',
  partial: 'partly landed',
  pending: 'pending',
  orphan: 'orphan',
};

const PROOF_WORDS: Record<Containment['reason'], string> = {
  ancestor: 'fast-forwarded',
  merged: 'merged',
  squashed: 'squashed',
  rebased: 'rebased',
  no_changes: 'no changes',
  same_changes: 'landed',
};

/** The verdict in a few words, for a table: "squashed in a1b2c3d". */
export function verdictLabel({ verdicts, contained_in, dirty }: Row): string {
  if (!verdicts) return 'unknown';
  if (verdicts.state === 'no_work' && dirty?.clean === false) return 'edits only';
  const proof = contained_in?.[0];
  if (verdicts.state !== 'integrated' || !proof) return STATE_WORDS[verdicts.state];
  return proof.reason === 'ancestor'
    ? PROOF_WORDS.ancestor
    : `${PROOF_WORDS[proof.reason]} in ${shortOid(proof.commit)}`;
}

/** One proof as a sentence. */
export function describeProof({ target, reason, commit }: Containment): string {
  const at = shortOid(commit);
  const addsNothing = 'Merging it there is clean and changes nothing.';
  switch (reason) {
    case 'ancestor':
      return `Its head ${at} is on the main line of ${target}.`;
    case 'merged':
      return `The merge ${at} brought its commits into ${target}.`;
    case 'squashed':
      return `Its work is in ${target} as the single commit ${at}. ${addsNothing}`;
    case 'rebased':
      return `Its commits were replayed onto ${target}, ending at ${at}. ${addsNothing}`;
    case 'no_changes':
      return `It differs in nothing from ${at} of ${target}.`;
    case 'same_changes':
      return `All its changes were in ${target} by ${at}. ${addsNothing}`;
  }
}

/** What the verdict means for this row, as a sentence. */
export function describeVerdict({ verdicts, contained_in }: Row): string {
  if (!verdicts) return 'Whether its commits have landed could not be determined.';
  const { state, unpicked, reverted_by: revertedBy = '' } = verdicts;
  switch (state) {
    case 'base':
      return 'Work lands on this branch.';
    case 'no_work':
      return unpicked.length > 0 ? 'Its commits together change nothing.' : 'It has no commits of its own.';
    case 'integrated':
      return contained_in?.[0] ? describeProof(contained_in[0]) : 'Its work has landed.';
    case 'reverted':
      return `It landed, but ${shortOid(revertedBy)} undid it, and it has not landed again.`;
    case 'partial': {
      const landed = unpicked.filter(({ applied }) => applied).length;
      return `${landed} of its ${count(unpicked.length, 'commit')} landed, but the branch as a whole has not.`;
    }
    case 'pending':
      return unpicked.length > 0 ? `${count(unpicked.length, 'commit')} not landed.` : 'Its work has not landed.';
    case 'orphan':
      return 'It has no history in common with the trunk.';
  }
}
