import { messageOf } from '../../shared/errors';
import type { SetDiff, SetList, SetMember, SetStatus, WorktreeSet } from '../../shared/sets';
import { branchAt } from '../git/git-dirs';
import type { CallContext } from '../procedures/handler';
import { findSet, type FoundSet, surveySets } from './find-sets';
import { usable } from './record';
import { describeAbsent, projectsIn, readScope } from './scope';

async function present(set: FoundSet): Promise<WorktreeSet> {
  const { name, path, state, members, strays, stale, blockers } = set;
  const left = members.length === 0 ? usable([...strays, ...stale][0]?.record) : undefined;
  return {
    name,
    path,
    state,
    record: set.record ?? left ?? (members.some(({ record }) => record) ? null : undefined),
    members: await Promise.all(
      members.map(async (member) => ({
        alias: member.alias,
        path: member.path,
        git_common_dir: member.commonDir,
        branch: await branchAt(member.adminDir),
      })),
    ),
    blockers: blockers.map(({ code, message }) => ({ code, message })),
  };
}

export async function listSets(folder: string): Promise<SetList> {
  const scope = await readScope(folder);
  const { sets, faults } = surveySets(scope);
  return {
    workspace: scope.workspace?.path,
    root: scope.root,
    repositories: (scope.workspace?.projects ?? projectsIn(scope)).map(({ alias, path }) => ({ alias, path })),
    sets: await Promise.all(sets.map(present)),
    findings: [...faults.map(({ message }) => message), ...describeAbsent(scope)],
  };
}

/** Reads something about each member. One that fails spoils only itself. */
async function readMembers<Value>(
  folder: string,
  name: string,
  { signal }: CallContext,
  read: (member: SetMember) => Promise<{ value: Value; findings: string[] }>,
): Promise<{ set: WorktreeSet; values: (Value | null)[]; findings: string[] }> {
  const set = await present(findSet(await readScope(folder), name));
  const readings = await Promise.all(
    set.members.map((member) =>
      read(member).catch((error: unknown) => {
        signal?.throwIfAborted();
        return { value: null, findings: [messageOf(error)] };
      }),
    ),
  );
  const findings = readings.flatMap((reading, i) =>
    reading.findings.map((text) => `${set.members[i]!.alias}: ${text}`),
  );
  return { set, values: readings.map(({ value }) => value), findings };
}

export async function readSetStatus(folder: string, name: string, context: CallContext): Promise<SetStatus> {
  const { readStatus } = await import('../status/read-status');
  const { set, values, findings } = await readMembers(folder, name, context, async ({ path }) => {
    const { document } = await readStatus(path, { only: [path], order: false, signal: context.signal });
    const [row] = document.rows;
    if (!row) throw new Error(`Git has no registration for ${path}.`);
    return { value: row, findings: document.findings };
  });
  return { ...set, members: set.members.map((member, i) => ({ ...member, row: values[i]! })), findings };
}

export async function readSetDiff(folder: string, name: string, context: CallContext): Promise<SetDiff> {
  const { readRowDiff } = await import('../details/row-diff');
  const { set, values, findings } = await readMembers(folder, name, context, async ({ path }) => {
    const diff = await readRowDiff(path, path, context);
    return { value: diff, findings: diff.findings };
  });
  return { ...set, members: set.members.map((member, i) => ({ ...member, diff: values[i]! })), findings };
}
