import * as z from 'zod';

export const refusal = z.object({
  code: z.string(),
  message: z.string(),
  remedy: z.string(),
  passed_by: z.string().optional().describe('The boolean input that passes it, such as `force`. Absent: none does.'),
});
export type Refusal = z.infer<typeof refusal>;

const planSection = z.object({
  title: z.string(),
  lines: z.array(z.string()),
  at_stake: z.boolean().optional().describe('The user should read it before agreeing, so one click is not enough.'),
});
export type PlanSection = z.infer<typeof planSection>;

const planItem = z.object({
  id: z.string().describe('Also valid as a target of the same operation.'),
  label: z.string(),
  summary: z.string().describe('What will happen to it, and why that is safe.'),
  group: z.string().optional(),
  selected: z.boolean(),
  sections: z.array(planSection),
  refusals: z.array(refusal),
  fingerprint: z.string().describe('Changes when anything that the user would agree to changes.'),
});
export type PlanItem = z.infer<typeof planItem>;

const plan = z.object({ title: z.string(), items: z.array(planItem), notes: z.array(z.string()) });
export type Plan = z.infer<typeof plan>;

export const itemResult = z.object({
  id: z.string(),
  label: z.string(),
  outcome: z.enum(['done', 'refused', 'skipped', 'failed']),
  message: z.string(),
  archive_id: z.string().optional(),
  path: z.string().optional().describe('Where the worktree is now.'),
});
export type ItemResult = z.infer<typeof itemResult>;

/**
 * The answer of every operation. Called without `confirm` it only plans. `confirm` lists the fingerprints of the
 * items to carry out; if one no longer matches, nothing happens and the new plan comes back as `changed`.
 * `confirm: ['*']` agrees in advance to the items that the plan selects, which saves planning twice.
 */
export const operationReport = z.object({
  operation: z.string(),
  state: z.enum(['planned', 'changed', 'applied']),
  ok: z.boolean().describe('Nothing that was asked for is refused or has failed.'),
  plan,
  results: z.array(itemResult),
  journal_id: z.string().optional(),
  undoable: z.boolean().optional(),
  recovered: z.array(z.string()).optional().describe('Interrupted work that was finished or rolled back first.'),
});
export type OperationReport = z.infer<typeof operationReport>;

const journalEntry = z.object({
  id: z.string(),
  operation: z.string(),
  title: z.string(),
  started_at: z.string(),
  repositories: z.array(z.string()).describe('The git dirs that it worked on.'),
  state: z
    .enum(['finished', 'recovered', 'unfinished'])
    .describe('`recovered`: interrupted, then finished or rolled back. `unfinished`: running, or awaiting recovery.'),
  results: z.array(itemResult),
  undoable: z.boolean().describe('`undo` can try it. Its plan says whether it still works.'),
  undone: z.boolean(),
  undoes: z.string().optional().describe('The entry that this one reverses.'),
});
export type JournalEntry = z.infer<typeof journalEntry>;

export const journal = z.object({ entries: z.array(journalEntry).describe('Newest first.') });
export type Journal = z.infer<typeof journal>;
