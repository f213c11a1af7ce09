import * as z from 'zod';
import { namedRepository, watchedRepository } from './fleet';
import { holder } from './holders';
import { train, trainStep } from './order';
import { row } from './status';

const attentionItem = z.object({
  key: z.string(),
  kind: z.string(),
  repo: namedRepository,
  rows: z.array(z.string()),
  title: z.string(),
  detail: z.string(),
  since: z.string().optional(),
  command: z.string().optional(),
});

export const needsYou = z.object({
  urgent: z.array(attentionItem).describe('The most urgent first.'),
  quiet: z.array(attentionItem).describe('What can be cleaned up, then hints.'),
  dismissed: z.array(attentionItem),
  repositories: z.array(watchedRepository),
});
export type NeedsYou = z.infer<typeof needsYou>;

const namedRow = z.object({
  row: z.string(),
  label: z.string(),
  session: holder.pick({ agent: true, status: true, name: true }).nullish().describe('Who works there.'),
});
export type NamedRow = z.infer<typeof namedRow>;

export const ownStatus = z.object({
  summary: z.string().describe('The verdict, the conflicts and the place in the train, in words.'),
  row,
  others: z.array(namedRow).describe('The rows that its `order` names.'),
  findings: z.array(z.string()),
});
export type OwnStatus = z.infer<typeof ownStatus>;

export const trainReport = z.object({
  train: train.extend({ steps: z.array(trainStep.extend({ label: z.string() })) }).nullish(),
  findings: z.array(z.string()),
});
export type TrainReport = z.infer<typeof trainReport>;

const lineRange = z.object({ start: z.int(), end: z.int() });
export type LineRange = z.infer<typeof lineRange>;

const otherChange = namedRow.extend({
  committed: z.boolean().describe('It has commits that change the file and have not landed.'),
  uncommitted: z.boolean(),
  deleted: z.boolean().optional().describe('It deletes the file, or moves it away.'),
  shared: z.boolean().optional().describe("This worktree's own history already has these changes."),
  lines: z.array(lineRange).nullable().describe('What it changed, numbered as in its own copy of the file.'),
  conflicts: z.boolean().nullable().describe("Its changes to the file and this worktree's do not merge."),
  conflict_lines: z.array(lineRange).optional().describe("Where they clash, numbered as in this worktree's copy."),
});
export type OtherChange = z.infer<typeof otherChange>;

export const checkReport = z.object({
  outcome: z.enum(['clear', 'changed', 'conflict', 'unknown']).describe('`clear`: no other worktree changes them.'),
  worktree: z.string().describe('The worktree that the files are in.'),
  files: z.array(z.object({ path: z.string(), others: z.array(otherChange).describe('Conflicts first.') })),
  findings: z.array(z.string()),
});
export type CheckReport = z.infer<typeof checkReport>;
