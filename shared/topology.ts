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

const diagnosticCode = z.enum([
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
  'worktree.primary_unknown',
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

const worktreeState = z.object({
  path: z.string(),
  kind: z.enum(['primary', 'linked']),
  standing: standing.optional().describe('Absent when it is unknown where the worktree belongs.'),
  branch: z.string().optional(),
  label: z.string(),
  head: z.string().optional(),
  detached: z.boolean(),
  expected_path: z.string().optional(),
  tool: z.string().optional().describe('The tool whose scratch worktree this is.'),
  exists: z.boolean(),
  current: z.boolean().describe('The call came from inside it.'),
  locked: z.string().optional().describe("Git's reason, which may be empty."),
  prunable: z.string().optional(),
  dirty: dirtyState.optional().describe('Absent when it could not be read.'),
  upstream: upstreamState.optional(),
  issue: z.string().optional(),
  diagnostics: z.array(diagnostic),
});
export type WorktreeState = z.infer<typeof worktreeState>;

const branchState = z.object({
  name: z.string(),
  head: z.string(),
  trunk: z.boolean(),
  expected_path: z.string().optional(),
  worktree: z.string().optional(),
  upstream: upstreamState.optional(),
  merged_into_trunk: z.boolean().optional().describe('Reachable from the trunk. Absent when that is unknown.'),
  cleanup_eligible: z.boolean().describe('Reachable from the trunk, and not checked out or known to be clean.'),
  issue: z.string().optional(),
});
export type BranchState = z.infer<typeof branchState>;

const findings = z.array(z.string()).describe('What could not be read, in words.');

const layoutHeader = z.object({
  schema: z.literal('agentwt/worktree-topology/v1'),
  repository: z.object({ primary_worktree: z.string().optional(), git_common_dir: z.string(), name: z.string() }),
  container: z
    .object({ path: z.string(), suffix: z.string(), exists: z.boolean() })
    .optional()
    .describe('Absent while the primary checkout is unknown.'),
  trunk: z.object({ branch: z.string().optional(), source: trunkSource, checked_out_at: z.string().optional() }),
});
export type LayoutHeader = z.infer<typeof layoutHeader>;

export const repositoryTopology = layoutHeader.extend({
  observed_from: z.string(),
  worktrees: z.array(worktreeState).describe('The primary first.'),
  branches: z.array(branchState),
  diagnostics: z.array(diagnostic).describe('Those of the worktrees, then those of the whole repository.'),
  tallies: z.object({
    worktrees: tally,
    canonical: tally,
    misplaced: tally,
    detached: tally,
    ephemeral: tally,
    missing: tally,
    locked: tally,
    dirty: tally,
    branches: tally,
    branches_without_worktree: tally,
    cleanup_eligible: tally,
    errors: tally,
    warnings: tally,
  }),
  valid: z.boolean().describe('No diagnostic is an error.'),
  findings,
});
export type RepositoryTopology = z.infer<typeof repositoryTopology>;

export const inspectReport = z.object({
  branch: z.string(),
  branch_exists: z.boolean(),
  expected_path: z.string(),
  destination_exists: z.boolean(),
  worktree: worktreeState.optional(),
  canonical: z.boolean().describe('The branch is checked out where it belongs.'),
  diagnostics: z.array(diagnostic).describe('What stands in the way of creating or migrating its worktree.'),
  findings,
});
export type InspectReport = z.infer<typeof inspectReport>;

export const whereReport = layoutHeader.extend({
  worktree: worktreeState,
  canonical: z
    .boolean()
    .optional()
    .describe('Canonical, detached, or the primary checkout on the trunk. Absent when unknown.'),
  repository_errors: tally,
  findings,
});
export type WhereReport = z.infer<typeof whereReport>;
