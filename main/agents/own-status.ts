import type { OwnStatus, TrainReport } from '../../shared/agents';
import { describeVerdict } from '../../shared/describe';
import { AgentwtError } from '../../shared/errors';
import type { Row, StatusDocument } from '../../shared/status';
import { count } from '../../shared/text';
import { readStatus } from '../status/read-status';
import { nameRow } from './named-row';

function describeOrder({ order }: Row, { train }: StatusDocument): string[] {
  if (order === null) return ['Its conflicts could not be determined.'];
  if (!order) return [];
  const { trunk_conflict, conflicts_with, undetermined, train_position, blocking } = order;
  return [
    trunk_conflict && `It conflicts with ${train?.target ?? 'the trunk'}.`,
    conflicts_with.length > 0 && `It conflicts with ${count(conflicts_with.length, 'other worktree')}.`,
    undetermined?.length && `The outcome of ${count(undetermined.length, 'merge')} could not be predicted.`,
    train_position && `It is number ${train_position} in the train.`,
    blocking && 'It is left out of the train.',
  ].filter((sentence) => typeof sentence === 'string');
}

export async function readOwnStatus(folder: string, signal?: AbortSignal): Promise<OwnStatus> {
  const { document, inventory } = await readStatus(folder, { signal });
  const row = document.rows.find(({ id }) => id === inventory.current?.path);
  if (!row) throw new AgentwtError('not_found', `${folder} is in no worktree.`, 'Name a folder of your worktree.');
  const { conflicts_with = [], undetermined = [], blocking, stacked_on } = row.order ?? {};
  const named = new Set([stacked_on, ...[blocking, ...conflicts_with, ...undetermined].map((entry) => entry?.row)]);
  return {
    summary: [describeVerdict(row), ...describeOrder(row, document)].join(' '),
    row,
    others: document.rows.filter(({ id }) => named.has(id)).map(nameRow),
    findings: document.findings,
  };
}

export async function readTrain(folder: string, signal?: AbortSignal): Promise<TrainReport> {
  const { train, rows, findings } = (await readStatus(folder, { signal })).document;
  const labels = new Map(rows.map(({ id, label }) => [id, label]));
  return {
    train: train && { ...train, steps: train.steps.map((step) => ({ label: labels.get(step.row)!, ...step })) },
    findings,
  };
}
