import * as z from 'zod';

const tally = z.int().nonnegative();

export const standing = z.enum(['primary', 'canonical', 'misplaced', 'detached', 'ephemeral', 'missing']);
export type Standing = z.infer<typeof standing>;

export const trunkSource = z.enum([
  'remote_head',
  'default_branch_config',
  'conventional_name',
  'primary_checkout',
  'unknown',
]);
export type TrunkSource = z.infer<typeof trunkSource>;

export const dirtyState = z.object({
  staged: tally,
  unstaged: tally,
  untracked: tally,
  conflicted: tally,
  clean: z.boolean().describe('All four counts are zero.'),
  in_progress: z.string().optional().describe('The merge, rebase, cherry-pick, revert or bisect under way.'),
});
export type DirtyState = z.infer<typeof dirtyState>;

export const upstreamState = z.object({
  name: z.string(),
  ahead: tally.optional(),
  behind: tally.optional(),
  gone: z.boolean(),
});
export type UpstreamState = z.infer<typeof upstreamState>;

export const diagnosticCode = z.enum([
  'worktree.path_mismatch',
  'worktree.container_occupied',
  'worktree.nested',
  'worktree.destination_conflict',
  'worktree.missing',
  'worktree.stale_registration',
  'worktree.branch_already_checked_out',
  'worktree.detached',
  'worktree.ephemeral',
  'worktree.primary_on_non_trunk',
  'worktree.trunk_in_linked_worktree',
  'worktree.path_escape',
  'worktree.invalid_branch_name',
  'worktree.locked',
  'worktree.migration_verification_failed',
  'worktree.trunk_unknown',
  'worktree.case_collision',
  'worktree.cross_device',
]);
export type DiagnosticCode = z.infer<typeof diagnosticCode>;

export const diagnostic = z.object({
  code: diagnosticCode,
  severity: z.enum(['info', 'warning', 'error']),
  path: z.string().optional(),
  branch: z.string().optional(),
  expected: z.string().optional(),
  message: z.string(),
  remedy: z.string(),
});
export type Diagnostic = z.infer<typeof diagnostic>;
