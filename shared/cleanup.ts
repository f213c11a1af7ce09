import type { Row } from './status';

/** Its work has landed, and nothing speaks against removing it. A member of a set goes only with its set. */
export function canCleanUp(row: Row): boolean {
  return row.verdicts?.state === 'integrated' && row.unsafe_reasons.length === 0 && !row.set && row.record !== null;
}
