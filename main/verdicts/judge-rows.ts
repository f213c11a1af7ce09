import pLimit from 'p-limit';
import type { Settings } from '../../shared/settings';
import type { WorkEvent } from '../../shared/transport';
import type { Workbench } from '../history/workbench';
import type { Trunk } from '../inventory/trunk';
import type { Target } from '../inventory/targets';
import { Failures, someOf } from '../system/failures';
import type { History } from './history';
import { Judge, type Judgement, MOST_COMMITS_JUDGED, type Position } from './judge';
import { isLandingBranch } from './landing-branches';

export interface Judged {
  /** By row id. */
  rows: Map<string, Judgement & Position>;
  findings: string[];
}

export const UNJUDGED: Judgement & Position = {
  from: null,
  counts: null,
  verdicts: null,
  merged_into: null,
  contained_in: null,
};

// Enough to fill git's batches, and few enough to bound the file contents held at once.
const ROWS_AT_ONCE = 200;

function withoutCommits(state: 'base' | 'no_work'): Judgement {
  return { verdicts: { state, unpicked: [] }, merged_into: [], contained_in: [] };
}

/** Judges every row. One that cannot be judged is unknown, with a finding, and the others are unaffected. */
export async function judgeRows(
  targets: Target[],
  history: History | undefined,
  {
    trunk,
    settings,
    bench,
    emit,
  }: { trunk: Trunk; settings: Settings; bench: Workbench; emit?: (event: WorkEvent) => void },
): Promise<Judged> {
  const judge = history && new Judge(history, bench);
  const rows: Judged['rows'] = new Map();
  const failures = new Failures();

  const judgeOne = async (target: Target): Promise<Judgement & Position> => {
    const isBase = isLandingBranch(target.branch, trunk, settings);
    const base = isBase ? withoutCommits('base') : undefined;
    if (!target.head && target.branch) return base ?? withoutCommits('no_work');
    let position: Position = {};
    try {
      if (!judge) throw new Error(trunk.branch ? `the trunk ${trunk.branch} has no commit` : 'the trunk is unknown');
      const head = history.graph.get(target.head ?? 'of its HEAD');
      position = judge.position(target, head, isBase);
      return { ...position, ...(base ?? (await judge.judge(target, head))) };
    } catch (error) {
      bench.repo.signal?.throwIfAborted();
      failures.add('judge', target.label, error);
      return { ...UNJUDGED, ...position, ...base };
    }
  };

  const inTurn = pLimit(ROWS_AT_ONCE);
  await Promise.all(
    targets.map((target) =>
      inTurn(async () => {
        rows.set(target.id, await judgeOne(target));
        if (rows.size % 50 === 0)
          emit?.({ type: 'progress', message: 'Judging branches', done: rows.size, total: targets.length });
      }),
    ),
  );

  const findings = failures.inWords();
  const labelsWhere = (holds: (row: Judgement & Position) => unknown): string[] =>
    targets.filter(({ id }) => holds(rows.get(id)!)).map(({ label }) => label);
  const unrooted = labelsWhere(({ from, verdicts }) => from === null && verdicts && verdicts.state !== 'orphan');
  if (unrooted.length > 0) findings.push(`No reflog tells which branch ${someOf(unrooted)} started from.`);
  const long = labelsWhere(({ verdicts }) => verdicts?.unpicked[0]?.applied === null);
  if (long.length > 0)
    findings.push(`Only the newest ${MOST_COMMITS_JUDGED} commits of ${someOf(long)} were judged one by one.`);
  return { rows, findings };
}
