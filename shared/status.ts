import * as z from 'zod';
import { session, uncommittedWork } from './holders';
import { rowOrder, train } from './order';
import { setMembership, worktreeRecord } from './records';
import { diagnostic, dirtyState, standing, trunkSource, upstreamState } from './topology';

// Throughout: absent is empty or not applicable, and null could not be determined.

export const verdictState = z.enum(['base', 'no_work', 'integrated', 'reverted', 'partial', 'pending', 'orphan']);
export type VerdictState = z.infer<typeof verdictState>;

const containment = z.object({
  target: z.string(),
  reason: z
    .enum(['ancestor', 'merged', 'squashed', 'rebased', 'no_changes', 'same_changes'])
    .describe("How it got there. `ancestor`: on the target's own line, as after a fast-forward."),
  commit: z.string().describe("The proof: a commit of the target's to which merging the head adds nothing."),
});
export type Containment = z.infer<typeof containment>;

const unpickedCommit = z.object({
  commit: z.string(),
  subject: z.string(),
  applied: z.boolean().nullable().describe('A landing branch already has its changes.'),
});
export type UnpickedCommit = z.infer<typeof unpickedCommit>;

const verdicts = z.object({
  state: verdictState,
  unpicked: z.array(unpickedCommit).describe('Its own commits, oldest first, while the whole has not landed.'),
  reverted_by: z.string().optional(),
});
export type Verdicts = z.infer<typeof verdicts>;

const distance = z.object({ ahead: z.int(), behind: z.int() });
export type Distance = z.infer<typeof distance>;

export const reason = z.object({ code: z.string(), message: z.string() });
export type Reason = z.infer<typeof reason>;

const rowDirty = dirtyState.extend({
  noise: z.int().describe('Untracked files on the noise list, not counted above.'),
});
export type RowDirty = z.infer<typeof rowDirty>;

export const row = z.object({
  id: z.string().describe("The worktree's path, or the full ref name of a branch without one."),
  label: z.string(),
  worktree: z.string().optional(),
  branch: z.string().optional(),
  head: z.string().optional(),
  subject: z.string().optional(),
  committed_at: z.string().optional(),
  standing: standing.nullish(),
  expected_path: z.string().optional(),
  tool: z.string().optional().describe('The tool whose scratch worktree this is.'),
  set: setMembership.optional(),
  record: worktreeRecord.nullish().describe('What was noted when the worktree was created.'),
  diagnostics: z.array(diagnostic).optional(),
  dirty: rowDirty.nullish(),
  upstream: upstreamState.optional(),
  locked: z.string().optional().describe("Git's reason, which may be empty."),
  holds_queued_branch: z.string().optional(),
  moved_under: z
    .object({ from: z.string(), edited: z.int().nonnegative() })
    .optional()
    .describe(
      'Its branch was moved under it. `from` is the commit that its files are still at, and `edited` counts the tracked files that were changed since.',
    ),
  from: z.string().nullish(),
  counts: z.object({ default: distance.nullable(), from: distance.nullish() }).nullish(),
  verdicts: verdicts.nullable(),
  merged_into: z.array(z.string()).nullable(),
  contained_in: z.array(containment).nullable(),
  unsafe_reasons: z.array(reason),
  session: session.nullish(),
  uncommitted: uncommittedWork.optional(),
  order: rowOrder.nullish(),
});
export type Row = z.infer<typeof row>;

export const statusDocument = z.object({
  schema: z.literal('agentwt/status/v1'),
  repo: z.object({ name: z.string(), path: z.string(), git_common_dir: z.string() }),
  trunk: z.object({ branch: z.string().nullable(), source: trunkSource }),
  checkout: z.object({ branch: z.string().optional(), dirty: rowDirty.nullable() }).optional(),
  findings: z.array(z.string()),
  diagnostics: z.array(diagnostic).describe('Those about the whole repository; each row has its own.'),
  rows: z.array(row),
  train: train.nullish(),
});
export type StatusDocument = z.infer<typeof statusDocument>;

/** How far a reading has come. Before `complete`, a null field may only be waiting for its turn. */
export type ReadingPhase = 'rows' | 'verdicts' | 'complete';
