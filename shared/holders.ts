import * as z from 'zod';
import { dirtyState } from './topology';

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
  caller: z.boolean().optional().describe('This call to Agentwt was started from it.'),
  entrypoint: z.string().optional().describe('How it was started, such as `cli` or `claude-desktop`.'),
  host_session_id: z.string().optional().describe("The desktop app's own id for the session."),
  profile: z.string().optional().describe("The agent's configuration folder."),
  account_id: z.string().optional(),
  note: z.string().optional().describe('Why its state is uncertain.'),
  resume_command: z.string().optional(),
});
export type Holder = z.infer<typeof holder>;

export const session = holder.extend({ others: z.array(holder) });
export type Session = z.infer<typeof session>;

const workStanding = z.enum(['held', 'recent', 'abandoned']);

export const uncommittedWork = z.object({
  standing: workStanding,
  paths: z.int().describe('Every changed path but untracked noise.'),
  oldest_change: z.string().optional(),
  remedy: z.string().describe('The command that puts this work on a rescue ref. Suggested, never run.'),
});
export type UncommittedWork = z.infer<typeof uncommittedWork>;

const openEpisode = z.object({
  id: z.string(),
  last_sign_of_life: z.string().optional(),
  stranded: z.boolean().optional().describe('Silent for longer than the threshold. Absent when that is unknown.'),
});
export type OpenEpisode = z.infer<typeof openEpisode>;

const threshold = z.object({
  declared: z.string(),
  seconds: z.int(),
  source: z
    .enum(['older_than', 'session.stranded_after', 'settings'])
    .describe("The option, the key in the repository's policy, or Agentwt's own setting."),
});
export type Threshold = z.infer<typeof threshold>;

const uncommittedWorktree = uncommittedWork.extend({
  path: z.string(),
  branch: z.string().optional(),
  label: z.string(),
  work: dirtyState,
  age_seconds: z.int().optional(),
  age: z.string().optional(),
  task: z.string().optional(),
  episodes: z.array(openEpisode),
  process_inside: z.boolean().optional().describe('Absent where processes cannot be scanned.'),
  held_by: z.array(z.string()),
});
export type UncommittedWorktree = z.infer<typeof uncommittedWorktree>;

export const uncommittedReport = z.object({
  schema: z.literal('agentwt/worktree-uncommitted/v1'),
  observed_at: z.string(),
  threshold,
  worktrees: z.array(uncommittedWorktree).describe('Abandoned, then recent, then held; the oldest first in each.'),
  tallies: z.object({ measured: z.int(), uncommitted: z.int(), held: z.int(), recent: z.int(), abandoned: z.int() }),
  findings: z.array(z.string()),
});
export type UncommittedReport = z.infer<typeof uncommittedReport>;
