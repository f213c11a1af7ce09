import { findSet, type FoundSet } from '../sets/find-sets';
import { identityOf } from '../sets/record';
import { readScope } from '../sets/scope';
import { type ArchiveItem, archiveItems } from './archive-step';
import { type Group, type JudgedMember, planGroupRemoval } from './group-removal';
import type { Operation } from './operation';
import { ARCHIVE_NOTE } from './remove';

type Manner = Pick<Group, 'operation' | 'onlyFinished'> & { deleteBranches: boolean };

export function locksOf({ path, members, stale }: FoundSet): string[] {
  return [path, ...[...members, ...stale].map(({ commonDir }) => commonDir)];
}

export function groupOf({ name, path, members }: FoundSet, { deleteBranches, ...manner }: Manner): Group {
  const deletesBranch = (): boolean => deleteBranches;
  return { ...manner, label: name, folder: path, members: members.map((member) => ({ ...member, deletesBranch })) };
}

/** A set's own blockers come first: where its records cannot be trusted, nothing else is looked at. */
export async function planSetRemoval(
  set: FoundSet,
  group: Group,
  signal?: AbortSignal,
  known?: JudgedMember[],
): Promise<ArchiveItem> {
  const { name: label, path, record, blockers } = set;
  if (!record || blockers.length > 0) {
    const request = { operation: group.operation, label, summary: '', members: [] };
    return { id: path, label, summary: 'Cannot be removed as a set.', refusals: blockers, facts: null, request };
  }
  const item = await planGroupRemoval(group, signal, known);
  return { ...item, facts: [identityOf(record), item.facts] };
}

export function removeSetOperation(folder: string, name: string, deleteBranches: boolean): Operation<ArchiveItem> {
  const read = async (): Promise<FoundSet> => findSet(await readScope(folder), name);
  return {
    name: 'set_remove',
    locks: async () => locksOf(await read()),
    async plan({ signal }) {
      const set = await read();
      const item = await planSetRemoval(set, groupOf(set, { operation: 'set_remove', deleteBranches }), signal);
      const stale = set.members.length > 0 ? set.stale : [];
      const notes = stale.map(({ path }) => `${path} is gone already. \`agentwt repair\` drops its registration.`);
      return {
        title: `Remove the set ${set.name}`,
        items: [item],
        notes: [...notes, ARCHIVE_NOTE],
        apply: archiveItems,
      };
    },
  };
}
