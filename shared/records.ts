import * as z from 'zod';

export const worktreeRecord = z.object({
  made_by: z.enum(['agentwt', 'meta']),
  set: z.string().optional().describe("The set's folder when it was made. A move does not change it."),
  project: z.string().describe('The workspace, or outside one the repository.'),
  created_at: z.string(),
  ephemeral: z.boolean().describe('`prune` may take it at any age.'),
  ttl_seconds: z.int().optional(),
  expires_at: z.string().optional(),
  custom: z.record(z.string(), z.string()).optional(),
  from: z.string().optional().describe('What its branch was started from, if it was made along with it.'),
});
export type WorktreeRecord = z.infer<typeof worktreeRecord>;

export const setMembership = z.object({ name: z.string(), path: z.string() });
