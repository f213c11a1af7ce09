import type { PlanSection } from '../../shared/operations';
import { count } from '../../shared/text';

const MOST_LINES = 20;

/** A section of a plan, cut to a length that can be read, or none if it has no lines. */
export function listSection(title: string, lines: string[], atStake = false, most = MOST_LINES): PlanSection[] {
  if (lines.length === 0) return [];
  const rest = lines.length - most;
  const shown = rest > 1 ? [...lines.slice(0, most), `and ${count(rest, 'more', 'more')}`] : lines;
  return [{ title, lines: shown, ...(atStake && { at_stake: true }) }];
}
