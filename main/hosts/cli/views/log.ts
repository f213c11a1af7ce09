import { ageOf } from '../../../../shared/duration';
import type { Journal, JournalEntry } from '../../../../shared/operations';
import { type Block, joined, type Span, toned } from '../view';

const OUTCOME_TONES = { done: 'good', failed: 'bad', refused: 'warn', skipped: 'quiet' } as const;

function stateOf({ state, undone }: JournalEntry): Span | false {
  if (state === 'unfinished') return toned('warn', 'unfinished');
  return undone ? toned('quiet', 'undone') : state === 'recovered' && toned('warn', 'was interrupted');
}

export function view({ entries }: Journal): Block[] {
  if (entries.length === 0) return ['The journal is empty.'];
  return entries.flatMap((entry, i): Block[] => [
    i > 0 && '',
    joined([toned('strong', entry.title), `${ageOf(entry.started_at)} ago`, stateOf(entry), toned('quiet', entry.id)]),
    ...entry.results.map(({ outcome, label, message, archive_id }) => [
      '  ',
      toned(OUTCOME_TONES[outcome], outcome),
      ` ${label}  ${message}`,
      archive_id !== undefined && toned('quiet', ` ${archive_id}`),
    ]),
  ]);
}
