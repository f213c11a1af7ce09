import { AgentwtError } from '../../shared/errors';
import type { Holder } from '../../shared/holders';
import { describeMovedUnder } from '../../shared/landing-words';
import type { Refusal } from '../../shared/operations';
import { holderReason } from '../holders/rows';

const MOST_NAMED = 20;

function named(paths: string[]): string {
  const rest = paths.length - MOST_NAMED;
  return paths.slice(0, MOST_NAMED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

function refusal(code: string, message: string, remedy: string): Refusal {
  return { code, message, remedy };
}

export const refusals = {
  unreadable: (message: string): Refusal =>
    refusal('unreadable', message, 'Repair or remove that worktree first. `agentwt topology` says how.'),
  inProgress: (path: string, operation: string): Refusal =>
    refusal('in_progress', `A ${operation} is in progress in ${path}.`, 'Finish or abort it first.'),
  dirty: (path: string, files: string[]): Refusal =>
    refusal('dirty', `${path} has uncommitted changes to ${named(files)}.`, 'Commit them or put them aside first.'),
  movedUnder: (worktree: string, branch: string, from: string): Refusal => ({
    code: 'moved_under',
    ...describeMovedUnder({ worktree, branch, from }),
  }),
  heldTwice: (branch: string, paths: string[]): Refusal =>
    refusal(
      'held_twice',
      `${branch} is checked out in ${named(paths)}, so it would move underneath all but one.`,
      'Run `git switch --detach` in the others.',
    ),
  locked: (file: string): Refusal =>
    refusal('git_locked', `Git's lock ${file} is held.`, 'Wait for that git to end. If none runs, delete the file.'),
  diverged: (branch: string, upstream: string): Refusal =>
    refusal(
      'diverged',
      `${branch} and ${upstream} have diverged.`,
      `Merge or rebase ${branch} onto ${upstream} first.`,
    ),
  overwrites: (path: string, files: string[]): Refusal =>
    refusal(
      'would_overwrite',
      `It would overwrite ${named(files)} in ${path}, which git does not track there.`,
      'Move what is in the way, then try again.',
    ),
  hiddenEdits: (path: string, files: string[]): Refusal =>
    refusal(
      'hidden_edit',
      `It changes ${named(files)}, which has edits in ${path} that assume-unchanged or skip-worktree hides.`,
      'Put those edits aside first.',
    ),
  conflict: (what: string, branch: string, paths: string[]): Refusal =>
    refusal(
      'conflict',
      `${what} conflicts with ${branch}${paths.length > 0 ? ` in ${named(paths)}` : ' over a folder'}.`,
      'Resolve it with git in the worktree, commit, then try again.',
    ),
  unrelated: (what: string, branch: string): Refusal =>
    refusal(
      'unrelated',
      `${what} shares no history with ${branch}.`,
      'Cherry-pick its commits, or deepen a shallow clone.',
    ),
  notFastForward: (what: string, branch: string): Refusal =>
    refusal(
      'not_fast_forward',
      `Your git configuration allows only fast-forwards, and ${branch} has commits that ${what} lacks.`,
      'Rebase the branch, or change merge.ff.',
    ),
  unsigned: (what: string): Refusal =>
    refusal('bad_signature', `${what} has no good signature, which merge.verifySignatures asks for.`, 'Sign it.'),
  noIdentity: (): Refusal =>
    refusal('no_identity', 'Git does not know who you are.', 'Set user.name and user.email with `git config`.'),
  branchMoved: (branch: string): Refusal =>
    refusal('branch_moved', `Someone moved ${branch} in the meantime.`, 'Try again.'),
};

/** For the live agents in a checkout whose files would move, or `null` if they are unknown. */
export function agentRefusals(agents: Holder[] | null): Refusal[] {
  if (!agents)
    return [refusal('holders_unknown', 'Whether an agent is in it is unknown.', '`agentwt status` says why.')];
  return agents.map((agent) => ({
    ...holderReason(agent),
    remedy: 'Ask the agent to do it itself, or end its session.',
  }));
}

export function refuse({ code, message, remedy }: Refusal): never {
  throw new AgentwtError(code, message, remedy);
}

export function isFailure(error: unknown, ...codes: string[]): error is AgentwtError {
  return error instanceof AgentwtError && codes.includes(error.code);
}
