import type { PlanSection } from '../../shared/operations';

const MOST_LINES = 20;

/** A section of a plan, cut to a length that can be read, or none if it has no lines. */
export function listSection(title: string, lines: string[], atStake = false): PlanSection[] {
  if (lines.length === 0) return [];
  const rest = lines.length - MOST_LINES;
  const shown = rest > 1 ? [...lines.slice(0, MOST_LINES), `and ${rest.toLocaleString('en-US')} more`] : lines;
  return [{ title, lines: shown, ...(atStake && { at_stake: true }) }];
}
