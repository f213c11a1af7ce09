import * as z from 'zod';

const fileDiff = z.object({
  path: z.string(),
  old_path: z.string().optional().describe('Present when it was renamed.'),
  status: z.enum(['added', 'deleted', 'modified', 'renamed', 'type_changed']),
  additions: z.int(),
  deletions: z.int(),
  patch: z.string().optional().describe("Git's unified patch, from its `diff --git` line on."),
  omitted: z.enum(['binary', 'too_large']).optional().describe('Why there is no patch.'),
});
export type FileDiff = z.infer<typeof fileDiff>;

const diff = z.object({
  files: z.array(fileDiff),
  more_files: z.int().optional().describe('How many changed files are not listed.'),
});
export type Diff = z.infer<typeof diff>;

export const rowDiff = z.object({
  base: z.string().optional().describe('The commit that the row forked from. Absent when it shares no history.'),
  committed: diff.describe('From the base to the head.'),
  uncommitted: diff.nullish().describe('From the head to the files on disk. Absent without a worktree.'),
  findings: z.array(z.string()),
});
export type RowDiff = z.infer<typeof rowDiff>;

const program = z.object({ name: z.string(), command: z.array(z.string()) });
export type Program = z.infer<typeof program>;

const programChoice = z.object({
  current: program.optional().describe('The one from the settings, or else the first that was found.'),
  found: z.array(program).describe('Installed ones. To choose one, store its `command` in the settings.'),
});
export const openers = z.object({ editor: programChoice, terminal: programChoice, file_manager: programChoice });
export type Openers = z.infer<typeof openers>;
export type OpenerKind = keyof Openers;

export const diskUse = z.object({
  rows: z.array(
    z.object({
      id: z.string(),
      bytes: z.int().nullable(),
      rebuildable_bytes: z.int().nullable().describe('The share in ignored folders such as `node_modules`.'),
    }),
  ),
  findings: z.array(z.string()),
});
export type DiskUse = z.infer<typeof diskUse>;

const pullRequest = z.object({
  branch: z.string().describe('The local branch.'),
  number: z.int(),
  title: z.string(),
  url: z.string().optional().describe('Always https.'),
  state: z.enum(['open', 'draft', 'merged', 'closed']),
  checks: z.enum(['passing', 'failing', 'pending']).nullish(),
  same_head: z.boolean().describe("Its head is the local branch's."),
});
export type PullRequest = z.infer<typeof pullRequest>;

export const pullRequests = z.object({
  state: z.enum(['off', 'no_gh', 'unknown', 'ready']).describe('`off`: not switched on for this repository.'),
  pull_requests: z.array(pullRequest).describe('At most one for each branch. Never a proof that it has landed.'),
  read_at: z.string().optional(),
  findings: z.array(z.string()),
});
export type PullRequests = z.infer<typeof pullRequests>;

export const fetchState = z.object({
  remotes: z.array(z.string()),
  fetched_at: z.string().optional().describe('The last fetch that succeeded, from any worktree.'),
});
export type FetchState = z.infer<typeof fetchState>;
