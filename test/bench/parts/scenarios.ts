// The operations that are timed, each with its plain-git counterpart and what must be true afterwards.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import type { OperationReport } from '../../../shared/operations';
import type { Row, StatusDocument } from '../../../shared/status';
import { type FleetState, stateOf } from '../support/fleet-guard';
import { gitIn, mergeAll, withScratchGit } from '../support/git';

/** `clean` and `land` take no more rows than this, so that sizes compare. */
const BATCH = 10;

export interface Step {
  feature: string;
  /** The procedure, with its input in the window. */
  name: string;
  input(previous?: OperationReport): object;
  args: string[];
  /** Git commands to the same end. They have no guards, archive or journal. */
  git: string[][];
  verify(): void;
}

export interface Scenario {
  /** Not timed. */
  prepare?(): void;
  steps: Step[];
}

/** Those of `rows` that merge in turn onto the trunk, up to `most`, and the tree that results. */
function mergeInTurn(repo: string, onto: string, rows: Row[], most: number) {
  return withScratchGit(repo, (git) => {
    const merged: Row[] = [];
    for (const row of rows) {
      if (merged.length === most) break;
      const [tree] = mergeAll(git, [[onto, row.head!]]);
      if (!tree) continue;
      onto = git(['commit-tree', '-m', 'Land', '-p', onto, '-p', row.head!, tree]);
      merged.push(row);
    }
    return { merged, tree: git(['rev-parse', `${onto}^{tree}`]) };
  });
}

export function scenariosOn({ repo: { path: repo }, rows, train }: StatusDocument, state: FleetState): Scenario[] {
  const git = gitIn(repo);
  const { base, target: trunk } = train!;
  const clean = rows.filter(({ dirty }) => dirty!.clean);
  const landed = clean.filter(({ verdicts }) => verdicts!.state === 'integrated').slice(0, BATCH);
  const ready = clean
    .filter(({ order }) => order?.train_position)
    .sort((a, b) => a.order!.train_position! - b.order!.train_position!);
  const behind = ready.find(({ counts }) => counts!.default!.behind > 0);
  const cars = mergeInTurn(repo, base, ready, BATCH);
  const idsOf = (some: Row[]) => some.map(({ id }) => id);

  /** Only these branches differ from the fleet as it was. `undefined` is one that is gone. */
  const expectChanges = (changes: Record<string, Partial<FleetState[string]> | undefined>) => {
    const expected = structuredClone(state);
    for (const [branch, change] of Object.entries(changes)) {
      if (change) expected[branch] = { ...state[branch], ...change };
      else delete expected[branch];
      const [was, is] = [state[branch]?.worktree, expected[branch]?.worktree];
      if (was && was !== is) assert(!existsSync(was), `${was} is still there`);
      if (is) assert.equal(git(['status', '--porcelain'], { cwd: is }), '', `${is} is not clean`);
    }
    assert.deepEqual(stateOf(repo), expected);
  };
  const expectTree = (branch: string, tree: string) => {
    assert.equal(git(['rev-parse', `${branch}^{tree}`]), tree, `the tree of ${branch}`);
    expectChanges({ [branch]: { head: git(['rev-parse', branch]) } });
  };
  const undoOf = (what: string, branches: string[], commands: string[][]): Step => ({
    feature: `undo of ${what}`,
    name: 'undo',
    input: (previous) => ({ id: previous!.journal_id }),
    args: ['undo'],
    git: commands,
    verify: () => expectChanges(Object.fromEntries(branches.map((branch) => [branch, {}]))),
  });
  const on = (name: string, row: Row) => ({
    feature: name,
    name,
    input: () => ({ target: row.id }),
    args: [name, row.id],
  });

  const removal = ({ id, branch }: Row, force: boolean): Scenario => ({
    steps: [
      {
        feature: 'remove',
        name: 'remove',
        input: () => ({ targets: [id], force }),
        args: ['remove', id, ...(force ? ['--force'] : [])],
        git: [['worktree', 'remove', id]],
        verify: () => expectChanges({ [branch!]: { worktree: '' } }),
      },
      {
        feature: 'archive restore',
        name: 'archive_restore',
        input: (previous) => ({ ids: [previous!.results[0].archive_id] }),
        args: ['archive', 'restore', branch!],
        git: [['worktree', 'add', id, branch!]],
        verify: () => expectChanges({ [branch!]: {} }),
      },
    ],
  });
  const cleanUp = (): Scenario => ({
    steps: [
      {
        feature: `clean, up to ${BATCH} rows`,
        name: 'clean',
        input: () => ({ targets: idsOf(landed) }),
        args: ['clean', ...idsOf(landed)],
        git: [
          ...landed.map(({ id }) => ['worktree', 'remove', id]),
          ['branch', '-D', ...landed.map(({ branch }) => branch!)],
        ],
        verify: () => expectChanges(Object.fromEntries(landed.map(({ branch }) => [branch, undefined]))),
      },
      undoOf(
        'clean',
        landed.map(({ branch }) => branch!),
        landed.map(({ id, branch, head }) => ['worktree', 'add', '-b', branch!, id, head!]),
      ),
    ],
  });
  const migration = ({ id, branch }: Row, away = `${repo}-misplaced`): Scenario => ({
    prepare: () => git(['worktree', 'move', id, away]),
    steps: [
      {
        feature: 'migrate',
        name: 'migrate',
        input: () => ({ targets: [away] }),
        args: ['migrate', away],
        git: [['worktree', 'move', away, id]],
        verify: () => expectChanges({ [branch!]: {} }),
      },
    ],
  });
  const creation = (branch: string, worktree = `${repo}-wt/${branch}`): Scenario => ({
    steps: [
      {
        feature: 'create',
        name: 'create',
        input: () => ({ branch }),
        args: ['create', branch],
        git: [['worktree', 'add', '-b', branch, worktree]],
        verify: () => expectChanges({ [branch]: { head: base, worktree } }),
      },
    ],
  });
  const merging = (row: Row, { tree } = mergeInTurn(repo, base, [row], 1)): Scenario[] => [
    {
      steps: [
        {
          ...on('sync', row),
          git: [['-C', row.id, 'merge', '--no-edit', trunk]],
          verify: () => expectTree(row.branch!, tree),
        },
      ],
    },
    {
      steps: [
        { ...on('merge', row), git: [['merge', '--no-edit', row.branch!]], verify: () => expectTree(trunk, tree) },
      ],
    },
  ];
  const landing = (): Scenario => ({
    steps: [
      {
        feature: `land, up to ${BATCH} rows`,
        name: 'land',
        input: () => ({ targets: idsOf(cars.merged) }),
        args: ['land', ...idsOf(cars.merged)],
        git: cars.merged.map(({ branch }) => ['merge', '--no-edit', branch!]),
        verify: () => expectTree(trunk, cars.tree),
      },
      undoOf('land', [trunk], [['reset', '--hard', base]]),
    ],
  });

  console.log(`\n\`clean\` takes ${landed.length} landed rows, and \`land\` ${cars.merged.length} of the train.`);
  if (!behind) console.log('No clean row that can land is behind the trunk, so `merge` and `sync` are left out.');
  const spare = landed[0] ?? ready[0];
  return [
    creation('bench-new'),
    ...(spare ? [removal(spare, landed.length === 0), migration(spare)] : []),
    ...(landed.length > 0 ? [cleanUp()] : []),
    ...(behind ? merging(behind) : []),
    ...(cars.merged.length > 0 ? [landing()] : []),
  ];
}
