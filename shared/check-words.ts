import type { LineRange, OtherChange } from './agents';
import { agentTitle } from './holder-words';

const MOST_RANGES_NAMED = 6;

/** "lines 3-9, 14" */
function describeLines(ranges: LineRange[]): string {
  const named = ranges.slice(0, MOST_RANGES_NAMED).map(({ start, end }) => (end > start ? `${start}-${end}` : start));
  const noun = ranges.length === 1 && ranges[0]!.start === ranges[0]!.end ? 'line' : 'lines';
  return `${noun} ${named.join(', ')}${ranges.length > named.length ? ` and ${ranges.length - named.length} more places` : ''}`;
}

/** "Claude cart-4e, waiting" */
export function describeWorker({ session }: OtherChange): string | undefined {
  return session
    ? `${[agentTitle(session.agent), session.name].filter(Boolean).join(' ')}, ${session.status}`
    : undefined;
}

/** "changes lines 3-9 (uncommitted)" */
export function describeChange({ deleted, lines, committed, uncommitted }: OtherChange): string {
  const what = deleted ? 'deletes or moves it' : `changes ${lines?.length ? describeLines(lines) : 'it'}`;
  return `${what} (${[committed && 'committed', uncommitted && 'uncommitted'].filter(Boolean).join(' and ')})`;
}

export function describeClash({ conflicts, conflict_lines, shared }: OtherChange): string {
  if (conflicts === null) return 'unknown whether it conflicts';
  if (!conflicts) return shared ? 'already in this branch' : 'no conflict so far';
  return `conflicts with this worktree${conflict_lines?.length ? ` at ${describeLines(conflict_lines)}` : ''}`;
}
