// Each reading through every interface that offers it, with a warm cache.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { procedures } from '../../../shared/procedures';
import { afresh } from '../support/builds';
import type { CheckedFleet } from '../support/checked-fleet';
import { worktreesOf } from '../support/git';
import { askCli, startHttp, startMcp } from '../support/hosts';
import { timeTask } from '../support/timing';
import { runTrials, type Trial, type Via } from '../support/trials';
import { timeless } from '../support/verify';
import { openWindow } from '../support/window';

type FleetBuild = CheckedFleet['builds'][number];

interface Reading {
  name: string;
  input?: object;
  /** Its command line, if it has one. */
  args?: string[];
  /** Against plain git, or the status that plain git bore out. */
  verify(answer): void;
}

const pathsOf = (list: { path: string }[]) => list.map(({ path }) => path);

/** MCP cuts a long list short, and says by how many. */
function assertLists(listed: string[], expected: string[], leftOut = 0) {
  assert.deepEqual([...listed].sort(), expected.filter((entry) => listed.includes(entry)).sort());
  assert.equal(listed.length + leftOut, expected.length);
}

/** They are asked in `own`, a worktree that changes the most contested file. */
function readingsOn({ repo, edits }: CheckedFleet, { document }: FleetBuild) {
  const [[file, changers]] = edits.changers;
  const own = document.rows.find(({ id }) => id === changers[0])!;
  const worktrees = worktreesOf(repo);
  const clashing = document.rows.find(({ order }) => order?.conflicts_with.length);
  const clash = clashing?.order!.conflicts_with[0];
  const readings: (Reading | undefined)[] = [
    { name: 'status', args: ['status'], verify: (answer) => assert.deepEqual(timeless(answer), timeless(document)) },
    { name: 'train', verify: ({ train }) => assert.equal(train.steps[0].row, document.train!.steps[0].row) },
    { name: 'own_status', verify: ({ row }) => assert.equal(row.order.train_position, own.order!.train_position) },
    {
      name: 'topology',
      args: ['topology'],
      verify: (answer) => assertLists(pathsOf(answer.worktrees), worktrees, answer.more?.left_out.worktrees),
    },
    { name: 'migration_plan', verify: ({ steps }) => assert.deepEqual(steps, []) },
    {
      name: 'uncommitted',
      args: ['uncommitted'],
      verify: (answer) => assertLists(pathsOf(answer.worktrees), edits.dirty, answer.more?.left_out.worktrees),
    },
    {
      name: 'inspect',
      input: { branch: own.branch },
      args: ['inspect', own.branch!],
      verify: (answer) => assert.equal(answer.expected_path, own.id),
    },
    { name: 'where', args: ['where'], verify: (answer) => assert.equal(answer.worktree.path, own.id) },
    {
      name: 'check',
      input: { files: [join(own.id, file)] },
      args: ['check', file],
      verify: ({ files, more }) =>
        assertLists(
          files[0].others.map(({ row }) => row),
          changers.slice(1),
          more?.left_out['files[].others'],
        ),
    },
    clash && {
      name: 'conflict',
      input: { target: clashing.id, other: clash.row },
      args: ['conflict', clashing.id, clash.row],
      verify: ({ files }) => assertLists(pathsOf(files), clash.paths),
    },
  ];
  return { cwd: own.id, readings: readings.filter((reading) => reading !== undefined) };
}

async function trialsOf(fleet: CheckedFleet, build: FleetBuild, closers: (() => unknown)[]) {
  const { cwd, readings } = readingsOn(fleet, build);
  const wanted = (via: Via) => fleet.interfaces.includes(via) || undefined;
  const http = wanted('http') && (await startHttp(build, cwd));
  if (http) closers.push(http.stop);
  const mcp = wanted('mcp') && (await startMcp(build, cwd));
  if (mcp) closers.push(mcp.stop);
  const window = wanted('window') && (await openWindow(build, fleet.repo));
  if (window) closers.push(window.close);
  await window?.caughtUp();
  // A server's first answer loads its code and its cache, however long the later ones take.
  await window?.ask('status', { repo: cwd });
  await http?.ask(procedures.status.http);
  await mcp?.ask(procedures.train.mcp.tool);

  return readings.flatMap(({ name, input = {}, args, verify }) => {
    const { http: route, mcp: { tool } = {} } = procedures[name];
    const trial = (via: Via, ask, feature = name === 'status' ? 'status, warm' : name): Trial => ({
      via,
      build,
      async run() {
        const { answer, sample } = await ask();
        verify(answer);
        return { [feature]: sample };
      },
    });
    const cli = wanted('cli') && args;
    return [
      // The command line's status is a part of its own.
      cli && name !== 'status' && trial('cli', () => askCli(build, cwd, args)),
      window && trial('window', () => window.ask(name, { repo: cwd, ...input })),
      http && route && trial('http', () => timeTask(() => http.ask(route, input))),
      mcp && tool && trial('mcp', () => timeTask(() => mcp.ask(tool, input))),
      cli && name === 'check' && trial('cli', () => askCli(afresh(build), cwd, args), 'check, cold'),
    ].filter(Boolean) as Trial[];
  });
}

export async function timeReadings(fleet: CheckedFleet) {
  const closers: (() => unknown)[] = [];
  try {
    const byBuild: Trial[][] = [];
    for (const build of fleet.builds) byBuild.push(await trialsOf(fleet, build, closers));
    const inTurn = byBuild[0].flatMap((_, i) => byBuild.flatMap((trials) => trials[i] ?? []));
    return await runTrials(inTurn, fleet.runs);
  } finally {
    for (const close of closers) await close();
  }
}
