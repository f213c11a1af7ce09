import { messageOf } from '../../shared/errors';
import type { Holder, Threshold } from '../../shared/holders';
import type { Settings } from '../../shared/settings';
import type { Inventory } from '../inventory/inventory';
import type { Worktree } from '../inventory/worktrees';
import { settingsFindings } from '../settings/store';
import { nameOf, withoutBystanders } from './processes/bystanders';
import { readProcessTable } from './processes/read-table';
import { lineageOf, NO_SCAN, type ProcessTable } from './processes/table';
import { type Agent, makeLocator, type Scene, type Sighting } from './scene';
import { readTaskState, type TaskState } from './tasks';
import { readThreshold, settingsThreshold } from './threshold';

export { holderReasons, sessionOf, uncommittedOf } from './rows';

export const AGENTS = Object.values(import.meta.glob<Agent>('./agents/*.ts', { eager: true, import: 'agent' }));

export interface HolderReading {
  /** By worktree path, the most urgent first. `null`: none was found, but not all places could be searched. */
  holders: Map<string, Holder[] | null>;
  /** By worktree path, where it keeps task records. */
  tasks: Map<string, TaskState>;
  /** The paths of the worktrees that a process is in. Absent where processes cannot be scanned. */
  occupied?: Set<string>;
  threshold: Threshold;
  now: number;
  findings: string[];
}

interface HolderOptions {
  /** In place of the policy's or the settings'. */
  threshold?: Threshold;
  /** A scan to share between repositories. */
  processes?: ProcessTable;
  /** Search for no Codex rollout that is not known yet. Never for a guard. */
  quick?: boolean;
}

const STATUS_ORDER: Holder['status'][] = ['waiting', 'busy', 'running', 'unknown', 'idle'];
const KIND_ORDER: Holder['kind'][] = ['agent', 'task', 'process'];

function byUrgency(a: Holder, b: Holder): number {
  return (
    KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind) ||
    STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status) ||
    Number(b.blocks) - Number(a.blocks) ||
    (Date.parse(a.since ?? '') || 0) - (Date.parse(b.since ?? '') || 0) ||
    (a.pid ?? 0) - (b.pid ?? 0)
  );
}

function findProcesses(table: ProcessTable, callers: Set<number>, worktreeAt: Scene['worktreeAt']): Sighting[] {
  const inside = new Map<number, Worktree>();
  for (const [pid, folder] of table.folders ?? []) {
    const worktree = worktreeAt(folder);
    if (worktree) inside.set(pid, worktree);
  }
  return withoutBystanders(table, callers, [...inside.keys()]).map((facts) => ({
    worktree: inside.get(facts.pid)!,
    holder: { agent: nameOf(facts), kind: 'process', status: 'running', blocks: false, pid: facts.pid },
  }));
}

/** A live session speaks for its own process and for all that it has started in its worktree. */
function isAccountedFor(table: ProcessTable, { worktree, holder }: Sighting, sessions: Sighting[]): boolean {
  const lineage = new Set(lineageOf(table, holder.pid!).map(({ pid }) => pid));
  return sessions.some(
    ({ worktree: held, holder: { pid, blocks } }) =>
      held === worktree && (pid === holder.pid || (blocks && lineage.has(pid!))),
  );
}

/** Who is in each worktree, read afresh. It starts no git, and what it cannot read becomes a finding. */
export async function readHolders(
  { repo, worktrees }: Inventory,
  settings: Settings,
  options: HolderOptions = {},
): Promise<HolderReading> {
  const [now, findings] = [Date.now(), settingsFindings(settings)];
  let blind = false;
  const blindTo = (what: string, error: unknown): undefined => {
    blind = true;
    findings.push(`Cannot look for ${what}: ${messageOf(error)}`);
  };
  const processes = options.processes ?? (await readProcessTable().catch((e) => blindTo('processes', e))) ?? NO_SCAN;
  if (!processes.folders && !blind) {
    findings.push('This system offers no scan of processes, so only registered agent sessions and tasks are seen.');
  }
  const locate = makeLocator(worktrees);
  const callers = new Set(lineageOf(processes, process.ppid).map(({ pid }) => pid));
  const inside = findProcesses(processes, callers, locate.byRealPath);

  const { quick = false } = options;
  const scene = { worktrees, settings, processes, now, findings, quick, blindTo, worktreeAt: locate.byAnyPath };
  const searches = AGENTS.map((agent) => agent.find(scene).catch((e) => blindTo(`${agent.title} sessions`, e) ?? []));
  const threshold =
    options.threshold ??
    (await readThreshold(repo.path, settings).catch((error: unknown) => {
      findings.push(`${messageOf(error)} Work counts as abandoned after ${settings.stranded_after} meanwhile.`);
      return settingsThreshold(settings);
    }));
  const tasks = new Map<string, TaskState>();
  for (const { path } of worktrees) {
    const state = await readTaskState(path, now - threshold.seconds * 1000);
    if (state) tasks.set(path, state);
  }
  const sessions = (await Promise.all(searches)).flat();

  const found = new Map(worktrees.map(({ path }) => [path, [...(tasks.get(path)?.holders ?? [])]]));
  const others = inside.filter((sighting) => !isAccountedFor(processes, sighting, sessions));
  for (const { worktree, holder } of [...sessions, ...others]) {
    const caller = (holder.caller ?? callers.has(holder.pid!)) || undefined;
    found.get(worktree.path)!.push({ ...holder, caller });
  }
  return {
    holders: new Map([...found].map(([path, list]) => [path, blind && !list[0] ? null : list.sort(byUrgency)])),
    tasks,
    occupied: processes.folders && new Set(inside.map(({ worktree }) => worktree.path)),
    threshold,
    now,
    findings: [...findings, ...[...tasks.values()].flatMap((state) => state.findings)],
  };
}
