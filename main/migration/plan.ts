import { dirname, join } from 'node:path';
import type { MigrationStep } from '../../shared/migration';
import type { PlanSection, Refusal } from '../../shared/operations';
import type { Diagnostic } from '../../shared/topology';
import { countChanges, readChanges } from '../inventory/changes';
import { resolveTarget, type Target } from '../inventory/targets';
import { isReadable, labelOf, type Worktree } from '../inventory/worktrees';
import { diagnoseDestination } from '../topology/destination';
import { diagnose, ownCommand } from '../topology/diagnostics';
import { requirePrimary, resolvedPath } from '../topology/layout';
import { readConversationNotes } from './conversations';
import { residentTrips } from './drive';
import { isVacated, keepPassable, nextConvoy, within } from './routes';
import { passengersOf, planTrip, readScene, residentsOf, type Scene, sectionsOf, type Trip } from './trips';

export interface MigrationRequest {
  folder: string;
  targets: string[];
  ephemeral: boolean;
  ignore_holders: boolean;
}

export interface PlannedStep {
  step: MigrationStep;
  trip: Trip;
  /** Those that an option has passed are included. */
  refusals: Refusal[];
  sections: PlanSection[];
}

export interface Planned {
  scene: Scene;
  steps: PlannedStep[];
  /** Named, but not something that a migration moves. */
  unfit: Target[];
  exceptions: Diagnostic[];
}

const UNKNOWN_WORK = { staged: 0, unstaged: 0, untracked: 0, conflicted: 0, clean: false };
const BLOCKING = new Set(['worktree.locked', 'worktree.branch_already_checked_out']);

export function refusalOf({ code, message, remedy }: Diagnostic): Refusal {
  return { code: code.slice('worktree.'.length), message, remedy: `Next: \`${remedy}\`` };
}

export function stands(request: MigrationRequest, { passed_by: option }: Refusal): boolean {
  return !option || !request[option as 'ephemeral' | 'ignore_holders'];
}

/** What keeps a worktree from its canonical path, if only `leaving` make room. */
export function diagnoseWay(scene: Scene, trip: Trip, leaving: Trip[]): Diagnostic[] {
  const { placements } = scene;
  const { path, branch } = trip.worktree;
  const subject = { path, branch: branch!, expected: join(placements.container, branch!) };
  const remedy = ownCommand('migrate');
  const conflict = (why: string): Diagnostic[] => [
    diagnose('destination_conflict', subject, `${subject.expected} ${why}`, remedy),
  ];
  const around = leaving.filter(({ from }) => within(trip.to, from));
  const resident = around.flatMap((one) => residentsOf(scene, one)).find((one) => within(trip.to, one.path));
  if (resident) return conflict(`lies inside the worktree ${resident.path}. That has to make way first.`);
  const isPromised = placements.occupants.get(trip.to)?.exists === false;
  const isDirect = around.length > 0 || resolvedPath(dirname(trip.to)).toLowerCase() === dirname(trip.to).toLowerCase();
  if (!isPromised && isDirect && isVacated(trip.to, leaving)) return [];
  const found = diagnoseDestination(placements, subject, remedy);
  return found.length > 0 || isDirect ? found : conflict('lies below a link. Remove the link first.');
}

function isMovable({ placements }: Scene, worktree: Worktree | undefined): worktree is Worktree & { adminDir: string } {
  const place = worktree && placements.worktrees.get(worktree.path);
  return !!place?.expected_path && ['misplaced', 'ephemeral'].includes(place.standing ?? '') && isReadable(worktree!);
}

function isEphemeral({ placements }: Scene, { path }: Worktree): boolean {
  return placements.worktrees.get(path)?.standing === 'ephemeral';
}

function onRequestOnly({ placements }: Scene, worktree: Worktree): Refusal {
  const tool = placements.worktrees.get(worktree.path)?.tool;
  const what = tool ? `a scratch worktree of ${tool}, which expects it where it is` : 'in a temporary folder';
  const remedy = 'Such a worktree moves only on request.';
  return { code: 'ephemeral', message: `${labelOf(worktree)} is ${what}.`, remedy, passed_by: 'ephemeral' };
}

/** Which trips pass through staging, found by playing the whole migration through. */
async function findStaged(scene: Scene, trips: Trip[]): Promise<Set<Trip>> {
  const staged = new Set<Trip>();
  for (let waiting = [...trips, ...(await residentTrips(scene, trips))]; waiting.length > 0;) {
    const legs = nextConvoy(waiting);
    for (const { route, to } of legs) if (to !== route.to) staged.add(route);
    waiting = waiting.filter((trip) => !legs.some(({ route }) => route === trip));
  }
  return staged;
}

/** Changes nothing. */
export async function planMigration(request: MigrationRequest, signal?: AbortSignal): Promise<Planned> {
  const scene = await readScene(request.folder, signal);
  const { inventory, placements, settings } = scene;
  const named = request.targets.map((name) => resolveTarget(inventory, name, request.folder));
  const isWanted = (worktree: Worktree): boolean =>
    named.length > 0
      ? named.some((one) => one.worktree === worktree)
      : request.ephemeral || !isEphemeral(scene, worktree);
  const chosen = inventory.worktrees.filter((one) => isMovable(scene, one)).filter(isWanted);
  if (chosen.length > 0 || !placements.primary) requirePrimary(inventory);
  const diagnosticsOf = ({ path }: Worktree): Diagnostic[] => placements.worktrees.get(path)!.diagnostics;

  const [changes, trips] = await Promise.all([
    readChanges(inventory.repo, chosen),
    Promise.all(chosen.map((one) => planTrip(scene, one, join(placements.realContainer, one.branch!)))),
  ]);
  trips.sort((a, b) => Number(b.from === placements.realContainer) - Number(a.from === placements.realContainer));
  for (const { worktree, refusals } of trips) {
    const own = changes.get(worktree.path);
    if (own instanceof Error) refusals.push({ code: 'unreadable', message: own.message, remedy: 'Fix that first.' });
    const twin = diagnosticsOf(worktree).find(({ code }) => code === 'worktree.branch_already_checked_out');
    if (twin) refusals.push(refusalOf(twin));
  }
  const refusalsOf = (trip: Trip, leaving: Trip[]): Refusal[] => [
    ...trip.refusals,
    ...[trip.worktree, ...passengersOf(scene, trip, leaving)]
      .filter((one) => isEphemeral(scene, one))
      .map((one) => onRequestOnly(scene, one)),
    ...diagnoseWay(scene, trip, [trip, ...leaving]).map(refusalOf),
  ];
  const moving = keepPassable(trips, (trip, leaving) => refusalsOf(trip, leaving).some((one) => stands(request, one)));
  const [staged, conversations] = await Promise.all([
    findStaged(scene, moving),
    readConversationNotes(trips, settings),
  ]);

  const planStep = async (trip: Trip, i: number): Promise<PlannedStep> => {
    const { path, branch, head } = trip.worktree;
    const own = changes.get(path)!;
    const refusals = refusalsOf(trip, moving);
    const moves = moving.includes(trip);
    const step: MigrationStep = {
      branch: branch!,
      from: path,
      to: placements.worktrees.get(path)!.expected_path!,
      head,
      action: !moves ? 'none' : trip.copied ? 'copy_and_repair' : staged.has(trip) ? 'move_via_staging' : 'move',
      dirty: own instanceof Error ? UNKNOWN_WORK : countChanges(own.paths, own.inProgress),
      blockers: [
        ...diagnosticsOf(trip.worktree).filter(({ code }) => BLOCKING.has(code)),
        ...diagnoseWay(scene, trip, [trip, ...moving]),
      ],
      refusals: refusals.filter((one) => stands(request, one)),
      outcome: moves ? 'planned' : 'blocked',
      differences: [],
    };
    if (!moves) step.message = step.refusals.map(({ message }) => message).join(' ');
    return { step, trip, refusals, sections: await sectionsOf(scene, trip, moving, conversations[i]!) };
  };
  const isException = (worktree: Worktree): boolean =>
    !chosen.some((one) => one === worktree) && (!isMovable(scene, worktree) || isEphemeral(scene, worktree));
  return {
    scene,
    steps: await Promise.all(trips.map(planStep)),
    unfit: named.filter(
      ({ id, worktree }, i) => !isMovable(scene, worktree) && named.findIndex((one) => one.id === id) === i,
    ),
    exceptions: inventory.worktrees.filter(isException).flatMap(diagnosticsOf),
  };
}
