import * as z from 'zod';
import { operationReport, refusal } from './operations';
import { diagnostic, dirtyState } from './topology';

const tally = z.int().nonnegative();

const envrcApproval = z.discriminatedUnion('outcome', [
  z.object({ outcome: z.literal('approved') }).describe('The next `cd` loads the environment.'),
  z.object({ outcome: z.literal('no_envrc') }),
  z.object({ outcome: z.literal('direnv_absent') }),
  z.object({ outcome: z.literal('differs') }).describe("It is not the primary checkout's file, and had no approval."),
  z.object({ outcome: z.literal('not_approved_in_primary') }),
  z.object({ outcome: z.literal('failed'), message: z.string() }),
]);
export type EnvrcApproval = z.infer<typeof envrcApproval>;

export const hooksPath = z.discriminatedUnion('outcome', [
  z.object({ outcome: z.literal('not_configured') }).describe('The repository sets no `core.hooksPath`.'),
  z.object({ outcome: z.literal('own'), path: z.string() }).describe('Git already looks in its own folder.'),
  z.object({
    outcome: z.literal('set'),
    path: z.string(),
    enabled: z.array(z.string()).describe('The settings that were switched on for it, as `key=value`.'),
  }),
  z.object({ outcome: z.literal('shared'), path: z.string() }).describe('One folder serves every worktree.'),
  z
    .object({ outcome: z.literal('untracked'), missing: z.string(), runs: z.string() })
    .describe("It has no hooks folder of its own, so it keeps running the primary checkout's."),
  z.object({ outcome: z.literal('failed'), message: z.string() }),
]);
export type HooksPath = z.infer<typeof hooksPath>;

const worktreeFingerprint = z.object({
  branch: z.string().optional(),
  head: z.string().optional(),
  index_digest: z.string().describe('Each tracked path with its mode, blob, stage and flags.'),
  staged_diff_digest: z.string(),
  unstaged_diff_digest: z.string().describe('Edits that `git status` is told to overlook are included.'),
  untracked_manifest_digest: z.string().describe('Each untracked file: path, kind, size and content.'),
  untracked_files: tally,
  ignored_manifest_digest: z.string().describe('Each ignored entry: path, kind and size.'),
  in_progress: z.string().optional(),
  tree_manifest_digest: z.string().optional().describe('Only for a copy: everything in the folder, content included.'),
});
export type WorktreeFingerprint = z.infer<typeof worktreeFingerprint>;

const migrationStep = z.object({
  branch: z.string(),
  from: z.string(),
  to: z.string(),
  head: z.string().optional(),
  action: z.enum(['move', 'move_via_staging', 'copy_and_repair', 'none']),
  dirty: dirtyState.describe('The uncommitted work that moves with it.'),
  blockers: z.array(diagnostic).describe('What is wrong in the layout and keeps it from moving.'),
  refusals: z.array(refusal).describe('Every reason that it cannot move: the blockers, and others such as a holder.'),
  outcome: z.enum(['planned', 'blocked', 'moved', 'failed']),
  message: z.string().optional(),
  before: worktreeFingerprint.optional(),
  after: worktreeFingerprint.optional(),
  differences: z.array(z.string()).describe('Between the two fingerprints.'),
  diagnostic: diagnostic.optional().describe('On a step that crossed devices, or failed its verification.'),
  envrc: envrcApproval.optional().describe('Only on a moved step.'),
  hooks: hooksPath.optional().describe('Only on a moved step.'),
});
export type MigrationStep = z.infer<typeof migrationStep>;

export const migrationPlan = z.object({
  schema: z.literal('agentwt/worktree-topology/v1'),
  container: z.string(),
  steps: z.array(migrationStep).describe('One for each misplaced worktree, the occupant of the container first.'),
  exceptions: z.array(diagnostic).describe('What a migration leaves alone, each with what to do about it.'),
  movable: tally,
  blocked: tally,
  moved: tally,
  failed: tally,
  applied: z.boolean().describe('Something was changed.'),
  moved_current: z.string().optional().describe('The new path of the worktree that the call came from.'),
});
export type MigrationPlan = z.infer<typeof migrationPlan>;

export const migrationReport = operationReport.extend(migrationPlan.shape);
export type MigrationReport = z.infer<typeof migrationReport>;
