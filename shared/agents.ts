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
