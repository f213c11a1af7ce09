import type { MigrationReport, MigrationStep } from '../../shared/migration';
import type { PlanSection, Refusal } from '../../shared/operations';
import { count } from '../../shared/text';
import type { Diagnostic, DirtyState } from '../../shared/topology';
import { readCommonDir } from '../git/common-dir';
import type { Target } from '../inventory/targets';
import type { Logbook } from '../migration/convoy';
import { documentOf } from '../migration/document';
import { driveTrips } from '../migration/drive';
import {
  diagnoseWay,
  type MigrationRequest,
  type Planned,
  type PlannedStep,
  planMigration,
  refusalOf,
  stands,
} from '../migration/plan';
import type { Scene, Trip } from '../migration/trips';
import type { CallContext } from '../procedures/handler';
import { ownCommand } from '../topology/diagnostics';
import type { DraftItem, Proposal } from './operation';
import { type OperationInput, runOperation } from './pipeline';

type MigrationItem = DraftItem & { trip?: Trip };

const MOST_EXCEPTIONS_LISTED = 5;

const MANNERS: Record<MigrationStep['action'], (to: string) => string> = {
  move: (to) => `Moves to ${to}, with everything in it.`,
  move_via_staging: (to) => `Moves to ${to} by way of a staging folder, with everything in it.`,
  copy_and_repair: (to) =>
    `Is copied to ${to}, on another device, and compared byte for byte. The original is archived.`,
  none: (to) => `Belongs at ${to}`,
};

function workSection(dirty: DirtyState): PlanSection[] {
  const kinds = ['staged', 'unstaged', 'untracked', 'conflicted'] as const;
  const parts = kinds.flatMap((kind) => (dirty[kind] > 0 ? count(dirty[kind], `${kind} file`) : []));
  if (dirty.in_progress) parts.push(`a ${dirty.in_progress} in progress`);
  return parts.length > 0 ? [{ title: 'Uncommitted work, which moves with it', lines: [parts.join(', ')] }] : [];
}

function itemOf({ step, trip, refusals, sections }: PlannedStep): MigrationItem {
  return {
    id: step.from,
    label: step.branch,
    summary: MANNERS[step.action](step.to),
    sections: [...workSection(step.dirty), ...sections],
    refusals,
    facts: [step.to, step.head, step.dirty, trip.copied, sections.filter((section) => section.at_stake)],
    trip,
  };
}

function whyUnfit({ placements }: Scene, { label, worktree }: Target): Refusal {
  if (!worktree) {
    return {
      code: 'no_worktree',
      message: `${label} has no worktree.`,
      remedy: `Run \`${ownCommand('create', label)}\``,
    };
  }
  if (worktree.primary)
    return { code: 'primary', message: 'The primary checkout never moves.', remedy: 'Name a linked worktree.' };
  const { standing, diagnostics } = placements.worktrees.get(worktree.path)!;
  if (standing !== 'canonical' && diagnostics[0]) return refusalOf(diagnostics[0]);
  return { code: 'at_home', message: `${label} is where it belongs.`, remedy: 'Nothing needs doing.' };
}

/** The first cause of each worktree that stays. */
function notesOnExceptions(exceptions: Diagnostic[]): string[] {
  const causes = exceptions.filter(({ path }, i) => exceptions.findIndex((other) => other.path === path) === i);
  const unlisted = causes.length - MOST_EXCEPTIONS_LISTED;
  return [
    ...causes.slice(0, MOST_EXCEPTIONS_LISTED).map(({ message }) => `Left alone: ${message}`),
    ...(unlisted > 0 ? [`${count(unlisted, 'more worktree is', 'more worktrees are')} left alone.`] : []),
  ];
}

function propose(
  request: MigrationRequest,
  { scene, steps, unfit, exceptions }: Planned,
  logbook: Logbook,
): Proposal<MigrationItem> {
  const items = [
    ...steps.map(itemOf),
    ...unfit.map((one) => ({
      id: one.id,
      label: one.label,
      summary: 'Stays.',
      refusals: [whyUnfit(scene, one)],
      facts: null,
    })),
  ];
  return {
    title: items.length === 1 ? `Migrate ${items[0]!.label}` : `Migrate ${count(items.length, 'worktree')}`,
    items,
    notes: request.targets.length === 0 ? notesOnExceptions(exceptions) : [],
    apply: (accepted, run) =>
      driveTrips(accepted, run, {
        scene,
        logbook,
        obstaclesOf: (trip, leaving) => diagnoseWay(scene, trip, [trip, ...leaving]).map(refusalOf),
        stands: (refusal) => stands(request, refusal),
      }),
  };
}

export async function migrate(
  request: MigrationRequest & OperationInput,
  context: CallContext,
): Promise<MigrationReport> {
  const logbook: Logbook = new Map();
  let planned: Planned;
  const report = await runOperation(
    {
      name: 'migrate',
      locks: async () => [await readCommonDir(request.folder)],
      plan: async ({ signal }) => propose(request, (planned = await planMigration(request, signal)), logbook),
    },
    request,
    context,
  );
  return { ...report, ...documentOf(planned!, report.results, logbook) };
}
