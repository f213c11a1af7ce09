import { customLabels, isExpired, lifeLabel } from '../../../shared/record-words';
import type { WorktreeSet } from '../../../shared/sets';
import type { Row } from '../../../shared/status';
import { type Block, joined, type Span, toned } from './view';

/** The set, the time left and the custom values. */
export function recordCell({ set, record }: Pick<Row, 'set' | 'record'>): Span[] {
  const life = record && lifeLabel(record);
  return joined([
    set && toned('accent', `set ${set.name}`),
    record === null && toned('warn', '? record unknown'),
    life ? toned(isExpired(record) ? 'warn' : 'quiet', life) : undefined,
    ...(record ? customLabels(record).map((label) => toned('quiet', label)) : []),
  ]);
}

export function setHeading({ name, path, state, record, blockers }: WorktreeSet): Block[] {
  return [
    joined([
      toned('strong', name),
      path,
      state !== 'present' && toned('warn', state),
      record?.made_by === 'meta' && 'made by meta',
      recordCell({ record }),
    ]),
    ...blockers.map(({ message }) => toned('warn', `  ${message}`)),
  ];
}
