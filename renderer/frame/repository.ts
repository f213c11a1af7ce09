import type { WatchedRepository } from '../../shared/fleet';
import type { Row, StatusDocument } from '../../shared/status';

/** A watched repository that has been read, as every tab and action gets it. */
export interface Repository extends WatchedRepository {
  document: StatusDocument;
  rowsById: Map<string, Row>;
}

export function repositoryOf(watched: WatchedRepository, document: StatusDocument): Repository {
  return { ...watched, document, rowsById: new Map(document.rows.map((row) => [row.id, row])) };
}

/** The name of a row, or without one of the trunk. */
export function labelOf({ rowsById, document }: Repository, id?: string): string {
  if (id !== undefined) return rowsById.get(id)?.label ?? id;
  return document.train?.target ?? document.trunk.branch ?? 'the trunk';
}

/** While it is, a value that is missing is awaited and not unknown. */
export function isBeingRead({ phase }: WatchedRepository): boolean {
  return phase === 'loading' || phase === 'rows' || phase === 'verdicts';
}

export function whyNotFresh({ phase }: WatchedRepository): string | undefined {
  if (phase === 'remembered') return 'This is the last reading of an earlier run. A fresh one is on its way.';
  return phase === 'failed' ? 'The repository cannot be read now.' : undefined;
}
