import * as z from 'zod';

export const holder = z.object({
  agent: z.string().describe('`claude`, `codex`, `task`, `episode`, or the name of a process.'),
  kind: z.enum(['agent', 'process', 'task']),
  status: z.enum(['waiting', 'busy', 'idle', 'running', 'unknown']),
  blocks: z.boolean().describe('A live agent session, which no flag passes.'),
  waiting_for: z.string().optional(),
  since: z.string().optional().describe('When the status last changed, in RFC 3339.'),
  name: z.string().optional(),
  session_id: z.string().optional(),
  pid: z.int().optional(),
  resume_command: z.string().optional(),
});
export type Holder = z.infer<typeof holder>;

export const session = holder.extend({ others: z.array(holder) });
export type Session = z.infer<typeof session>;

export const workStanding = z.enum(['held', 'recent', 'abandoned']);

export const uncommittedWork = z.object({
  standing: workStanding,
  oldest_change: z.string().optional(),
  remedy: z.string().describe('The command that puts this work on a rescue ref. Suggested, never run.'),
});
export type UncommittedWork = z.infer<typeof uncommittedWork>;
