import * as z from 'zod';
import { statusDocument } from './status';

export const watchedRepository = z.object({
  path: z.string(),
  name: z.string(),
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
