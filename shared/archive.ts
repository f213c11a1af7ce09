import * as z from 'zod';

const archivedMember = z.object({
  label: z.string(),
  repo: z.string(),
  worktree: z.string().optional().describe('Where it was.'),
  files: z.string().optional().describe('Where its folder is now.'),
  branch: z.string().optional(),
  branch_deleted: z.boolean(),
  head: z.string().optional(),
  diff: z.string().describe('A file with its commits and uncommitted changes, for reading.'),
});

const archiveEntry = z.object({
  id: z.string(),
  created_at: z.string(),
  operation: z.string(),
  label: z.string(),
  summary: z.string(),
  path: z.string().describe("The entry's folder."),
  members: z.array(archivedMember),
  loose: z.array(z.string()).describe('Where its files that belong to no worktree were.'),
  slimmed: z.array(z.string()).describe('The rebuildable folders that were dropped.'),
  bytes: z.int().nullish().describe('What a purge would free. Absent when sizes were not asked for.'),
  rebuildable_bytes: z.int().nullish().describe('What slimming would free.'),
});
export type ArchiveEntry = z.infer<typeof archiveEntry>;

export const archiveList = z.object({
  entries: z.array(archiveEntry).describe('Newest first.'),
  history_bytes: z.int().optional().describe('The history that the entries share, freed with the last of them.'),
  findings: z.array(z.string()),
});
export type ArchiveList = z.infer<typeof archiveList>;
