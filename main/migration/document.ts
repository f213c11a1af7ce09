import type { MigrationPlan, MigrationStep } from '../../shared/migration';
import type { ItemResult } from '../../shared/operations';
import { shellCommand } from '../../shared/text';
import { diagnose, ownCommand } from '../topology/diagnostics';
import type { Logbook } from './convoy';
import { follow } from './find-pointers';
import type { Planned, PlannedStep } from './plan';

function settle({ step, trip }: PlannedStep, result: ItemResult | undefined, logbook: Logbook): MigrationStep {
  if (!result || step.outcome === 'blocked') return step;
  const { outcome, message } = result;
  const seen = { ...step, ...logbook.get(trip.adminDir) };
  const subject = { path: step.from, branch: step.branch, expected: step.to };
  if (outcome === 'skipped') return { ...step, message };
  if (outcome === 'refused') return { ...step, action: 'none', outcome: 'blocked', message };
  if (outcome === 'failed') {
    const diagnostic = diagnose('migration_verification_failed', subject, message, ownCommand('migrate', step.from));
    return { ...seen, outcome, message, ...(seen.differences.length > 0 && { diagnostic }) };
  }
  if (!result.archive_id) return { ...seen, outcome: 'moved' };
  const purge = shellCommand('agentwt', 'archive', 'purge', result.archive_id);
  return { ...seen, outcome: 'moved', message, diagnostic: diagnose('cross_device', subject, message, purge) };
}

/** The migration as planned or, given its results, as it went. */
export function documentOf(planned: Planned, results: ItemResult[] = [], logbook: Logbook = new Map()): MigrationPlan {
  const { inventory, placements } = planned.scene;
  const resultOf = new Map(results.map((result) => [result.id, result]));
  const steps = planned.steps.map((one) => settle(one, resultOf.get(one.step.from), logbook));
  const having = (outcome: MigrationStep['outcome']): MigrationStep[] =>
    steps.filter((step) => step.outcome === outcome);
  const moved = having('moved');
  const { current } = inventory;
  const isAtHome = current && placements.worktrees.get(current.path)?.standing === 'canonical';
  const innermostFirst = [...moved].sort((a, b) => b.from.length - a.from.length);
  const currentNow = current && !isAtHome ? follow(current.path, innermostFirst) : current?.path;
  return {
    schema: 'agentwt/worktree-topology/v1',
    container: placements.container,
    steps,
    exceptions: planned.exceptions,
    movable: steps.length - having('blocked').length,
    blocked: having('blocked').length,
    moved: moved.length,
    failed: having('failed').length,
    applied: moved.length > 0,
    moved_current: currentNow === current?.path ? undefined : currentNow,
  };
}
