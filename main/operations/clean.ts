import pLimit from 'p-limit';
import { canCleanUp } from '../../shared/cleanup';
import { describeVerdict } from '../../shared/describe';
import { AgentwtError, messageOf } from '../../shared/errors';
import { agentTitle } from '../../shared/holder-words';
import type { Refusal } from '../../shared/operations';
import type { Row } from '../../shared/status';
import { watchedPaths } from '../fleet/membership';
import { readCommonDir } from '../git/common-dir';
import { resolveTarget } from '../inventory/targets';
import type { CallContext } from '../procedures/handler';
import { readSettings } from '../settings/store';
import { readStatus } from '../status/read-status';
import type { Reading } from '../status/reading';
import { type ArchiveItem, archiveItems } from './archive-step';
import { lookInside } from './look-inside';
import type { Operation } from './operation';
import { ARCHIVE_NOTE, planRemoval } from './remove';

interface CleanScope {
  /** Absent: every watched repository. */
  folder?: string;
  /** If there are any, only these are ticked. */
  targets: string[];
  ignoreHolders: boolean;
}

/** A watched repository, with the git dir to lock or why it has none. */
interface Watched {
  path: string;
  commonDir?: string;
  error?: unknown;
}

const REPOSITORIES_AT_ONCE = 4;
const PASSABLE_HOLDS = ['held', 'holders_unknown'];

/** Across repositories, a branch's full name is not enough. */
function idOf(row: Row, { inventory }: Reading, { folder }: CleanScope): string {
  return folder || row.worktree ? row.id : `${inventory.repo.path}:${row.id}`;
}

function namedRows(reading: Reading, scope: CleanScope): Set<Row> {
  const { folder, targets } = scope;
  const ids = new Set(folder ? targets.map((name) => resolveTarget(reading.inventory, name, folder).id) : targets);
  return new Set(reading.document.rows.filter((row) => ids.has(idOf(row, reading, scope))));
}

function whyUnticked({ worktree, tool, upstream }: Row): string | undefined {
  if (worktree) return tool && `${agentTitle(tool)} may reuse this folder.`;
  return upstream && !upstream.gone ? `Its upstream ${upstream.name} still exists.` : undefined;
}

/** A clean-up has no `force`, and takes only what has landed or, when it is named, has no work. */
function tighten(row: Row, refusals: Refusal[]): Refusal[] {
  const strict = refusals.map<Refusal>(({ passed_by, ...refusal }) =>
    passed_by === 'force'
      ? { ...refusal, remedy: `${refusal.remedy} \`agentwt remove --force\` takes it as it is.` }
      : { ...refusal, passed_by },
  );
  if (['integrated', 'no_work'].includes(row.verdicts?.state ?? '') || strict.some(({ passed_by }) => !passed_by))
    return strict;
  const message = `It is not in a landing branch. ${describeVerdict(row)}`;
  return [{ code: 'not_landed', message, remedy: 'Use `agentwt remove` for it.' }, ...strict];
}

async function planRepository(
  path: string,
  scope: CleanScope,
  signal?: AbortSignal,
): Promise<{ items: ArchiveItem[]; notes: string[] }> {
  const reading = await readStatus(path, { order: false, signal });
  const { rows, repo } = reading.document;
  const named = namedRows(reading, scope);
  const isPassed = (code: string): boolean => scope.ignoreHolders && PASSABLE_HOLDS.includes(code);
  const isReady = (row: Row): boolean =>
    canCleanUp({ ...row, unsafe_reasons: row.unsafe_reasons.filter(({ code }) => !isPassed(code)) });
  const listed = scope.targets.length > 0 ? [...named] : rows.filter(isReady);

  const planRow = async (row: Row): Promise<ArchiveItem> => {
    const inside = await lookInside(
      reading.inventory.worktrees.find((worktree) => worktree.path === row.worktree),
      signal,
    );
    const item = planRemoval(reading, row, inside, true);
    const refusals = tighten(row, item.refusals ?? []);
    const doubt = whyUnticked(row);
    const group = row.worktree ? 'Worktrees' : 'Branches without a worktree';
    return {
      ...item,
      id: idOf(row, reading, scope),
      group: scope.folder ? group : `${repo.name}: ${group.toLowerCase()}`,
      summary: doubt ? `${item.summary} ${doubt}` : item.summary,
      selected: named.has(row) || (!doubt && refusals.every(({ code }) => isPassed(code))),
      refusals,
      request: { ...item.request, operation: 'clean' },
    };
  };
  const ordered = [...listed.filter((row) => row.worktree), ...listed.filter((row) => !row.worktree)];
  const staying =
    scope.targets.length > 0
      ? []
      : rows.filter((row) => row.verdicts?.state === 'integrated' && !row.set && !isReady(row));
  return {
    items: await Promise.all(ordered.map(planRow)),
    notes: staying.map(
      ({ label, unsafe_reasons: [reason] }) =>
        `${label} has landed, but stays. ${reason?.message ?? 'Its record cannot be read.'}`,
    ),
  };
}

async function locateWatched(): Promise<Watched[]> {
  const locate = (path: string): Promise<Watched> =>
    readCommonDir(path).then(
      (commonDir) => ({ path, commonDir }),
      (error: unknown) => ({ path, error }),
    );
  return Promise.all(watchedPaths(await readSettings()).map(locate));
}

async function planFleet(
  watched: Watched[],
  scope: CleanScope,
  { signal, emit }: CallContext,
): ReturnType<typeof planRepository> {
  const inTurn = pLimit(REPOSITORIES_AT_ONCE);
  let done = 0;
  const planOne = async ({ path, error: lost }: Watched): ReturnType<typeof planRepository> => {
    try {
      if (lost) throw lost;
      return await planRepository(path, scope, signal);
    } catch (error) {
      signal?.throwIfAborted();
      return { items: [], notes: [`${path} is left out. ${messageOf(error)}`] };
    } finally {
      emit?.({ type: 'progress', message: 'Reading repositories', done: ++done, total: watched.length });
    }
  };
  const plans = await Promise.all(watched.map((repository) => inTurn(planOne, repository)));
  const items = [...new Map(plans.flatMap((plan) => plan.items).map((item) => [item.id, item])).values()];
  const unknown = scope.targets.find((target) => !items.some(({ id }) => id === target));
  if (unknown)
    throw new AgentwtError('not_found', `No watched repository has ${unknown}.`, 'Name a worktree by its full path.');
  return { items, notes: plans.flatMap((plan) => plan.notes) };
}

export function cleanOperation(scope: CleanScope): Operation<ArchiveItem> {
  const { folder } = scope;
  let located: Promise<Watched[]> | undefined;
  const locate = (): Promise<Watched[]> => (located ??= locateWatched());
  return {
    name: 'clean',
    async locks() {
      if (folder) return [await readCommonDir(folder)];
      return (await locate()).flatMap(({ commonDir }) => commonDir ?? []);
    },
    async plan(context) {
      const { items, notes } = await (folder
        ? planRepository(folder, scope, context.signal)
        : planFleet(await locate(), scope, context));
      return {
        title: items.length > 0 ? 'Clean up what has landed' : 'Nothing to clean up',
        items,
        notes: items.length > 0 ? [...notes, ARCHIVE_NOTE] : notes,
        apply: archiveItems,
      };
    },
  };
}
