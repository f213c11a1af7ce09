import * as z from 'zod';
import { statusDocument } from './status';

export const namedRepository = z.object({
  path: z.string().describe('The primary checkout, or the git dir where there is none.'),
  name: z.string(),
});
export type NamedRepository = z.infer<typeof namedRepository>;

export const watchedRepository = namedRepository.extend({
  phase: z
    .enum(['loading', 'remembered', 'rows', 'verdicts', 'complete', 'failed'])
    .describe('`remembered`: the last reading of an earlier run, on which no action may rely.'),
  document: statusDocument.optional(),
  error: z.object({ code: z.string(), message: z.string(), remedy: z.string() }).optional(),
  read_at: z.string().optional(),
  polling: z.string().optional().describe('Why it is polled slowly instead of watched.'),
});
export type WatchedRepository = z.infer<typeof watchedRepository>;

export const fleet = z.object({ repositories: z.array(watchedRepository) });
export type Fleet = z.infer<typeof fleet>;

export const folderScan = z.object({
  repositories: z.array(namedRepository.extend({ worktrees: z.int(), watched: z.boolean() })),
  findings: z.array(z.string()).describe('What could not be searched, in words.'),
});
export type FolderScan = z.infer<typeof folderScan>;
