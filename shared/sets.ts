import * as z from 'zod';
import { rowDiff } from './details';
import { worktreeRecord } from './records';
import { reason, row } from './status';

const member = z.object({
  alias: z.string().describe("Its path in the set's folder, with `/`. `.` is the workspace's own repository."),
  path: z.string(),
  git_common_dir: z.string(),
  branch: z.string().optional(),
});
export type SetMember = z.infer<typeof member>;

const worktreeSet = z.object({
  name: z.string(),
  path: z.string(),
  state: z.enum(['present', 'moved', 'gone']),
  record: worktreeRecord.nullish().describe('The one that its members agree on. Null: there is none to trust.'),
  members: z.array(member),
  blockers: z.array(reason).describe('Why it cannot be removed as a set, whatever its members hold.'),
});
export type WorktreeSet = z.infer<typeof worktreeSet>;

export const setList = z.object({
  workspace: z.string().optional(),
  root: z.string().describe('Where new sets go.'),
  repositories: z.array(z.object({ alias: z.string(), path: z.string() })).describe('Those that a new set takes.'),
  sets: z.array(worktreeSet),
  findings: z.array(z.string()),
});
export type SetList = z.infer<typeof setList>;

export const setStatus = worktreeSet.extend({
  members: z.array(member.extend({ row: row.nullable() })),
  findings: z.array(z.string()),
});
export type SetStatus = z.infer<typeof setStatus>;

export const setDiff = worktreeSet.extend({
  members: z.array(member.extend({ diff: rowDiff.nullable() })),
  findings: z.array(z.string()),
});
export type SetDiff = z.infer<typeof setDiff>;
