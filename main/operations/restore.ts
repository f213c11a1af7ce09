import { AgentwtError, messageOf } from '../../shared/errors';
import type { Refusal } from '../../shared/operations';
import { count, shortOid } from '../../shared/text';
import { chooseDestination, type Destination, type Wish } from '../archive/destination';
import { entryFolder, type Manifest, outermostOf } from '../archive/manifest';
import { restoreEntry } from '../archive/restore';
import { absentParts } from '../archive/sizes';
import { type Inventory, readInventory } from '../inventory/inventory';
import { remembered } from '../system/remembered';
import { type EntryChoice, entryOperation } from './entry-operation';
import type { DraftItem, Operation, Outcome, Run } from './operation';
import { listSection } from './plan-section';

export interface RestoreIntent {
  id: string;
  destination: Destination;
  /** For an undo, as the entry will be gone. */
  members: { gitDir: string; deletedBranch: boolean }[];
}

export type RestoreItem = DraftItem & { intent?: RestoreIntent };

/** What the entries of one plan share: each repository is read once, and no two entries are given one place. */
interface Planning {
  inventories: Map<string, Promise<Inventory>>;
  claimed: Set<string>;
}

const ONE_AT_A_TIME = [
  'One path or branch cannot take several things.',
  'Restore one at a time, or pass --elsewhere.',
] as const;

export function describeRestored({ destination: { members, loose } }: RestoreIntent): Outcome {
  // The member that holds the others comes last.
  const path = loose[0] ?? members.at(-1)?.path;
  return { message: path ? `Restored to ${path}` : `Restored the branch ${members[0]?.branch}.`, path };
}

function describePlan({ members }: Manifest, destination: Destination): string[] {
  return [
    ...destination.loose,
    ...destination.members.map(({ path, branch }, i) => {
      const at = members[i]?.head ? ` at ${shortOid(members[i].head)}` : '';
      return path ? `${path}, ${branch ? `on ${branch}` : 'detached'}${at}` : `the branch ${branch}${at}`;
    }),
  ];
}

async function planRestore(manifest: Manifest, wish: Wish, { inventories, claimed }: Planning): Promise<RestoreItem> {
  const { id, label, members } = manifest;
  if (wish.path && outermostOf(manifest).length > 1) throw new AgentwtError('invalid_input', ...ONE_AT_A_TIME);
  const refuse = (refusal: Refusal): RestoreItem => ({
    id,
    label,
    summary: 'Cannot be restored now.',
    refusals: [refusal],
    facts: null,
  });
  const [absent] = absentParts(manifest);
  if (absent)
    return refuse({ code: 'files_absent', message: `${absent} is not there.`, remedy: 'Mount its device again.' });
  const read = await Promise.allSettled(
    members.map(({ git_dir: gitDir }) => remembered(inventories, gitDir, () => readInventory(gitDir))),
  );
  const repositories: Inventory[] = [];
  for (const [i, result] of read.entries()) {
    const { repo, git_dir: gitDir } = members[i]!;
    if (result.status === 'fulfilled' && result.value.repo.commonDir === gitDir) repositories.push(result.value);
    else {
      const cause = result.status === 'rejected' ? ` ${messageOf(result.reason)}` : '';
      const remedy = `Put it, or a new clone, back at that path. The entry's files are listed in ${entryFolder(id, 'entry.json')}`;
      return refuse({ code: 'repository_gone', message: `Its repository ${repo} cannot be read.${cause}`, remedy });
    }
  }
  const { destination, refusals } = chooseDestination(manifest, repositories, wish, claimed);
  const lines = describePlan(manifest, destination);
  return {
    id,
    label,
    summary:
      lines.length === 1 ? `Brings back ${lines[0]}.` : `Brings back ${count(members.length, 'worktree')} as one.`,
    sections: [
      ...listSection('Comes back', lines.length > 1 ? lines : []),
      ...listSection('Dropped by slimming, and to be built again', manifest.slimmed),
    ],
    refusals,
    facts: lines,
    intent: {
      id,
      destination,
      members: members.map(({ git_dir: gitDir, branch }) => ({ gitDir, deletedBranch: branch?.delete ?? false })),
    },
  };
}

/** Plans the entries of one operation, one after the other. */
export function restorePlanner(wish: Wish = {}): (manifest: Manifest) => Promise<RestoreItem> {
  const planning: Planning = { inventories: new Map(), claimed: new Set() };
  return (manifest) => planRestore(manifest, wish, planning);
}

export async function restoreItems(items: RestoreItem[], run: Run): Promise<void> {
  for (const [done, item] of items.entries()) {
    run.emit({ type: 'progress', message: `Restoring ${item.label}`, done, total: items.length });
    const intent = item.intent!;
    const restore = async (): Promise<Outcome> => {
      await restoreEntry(intent.id, intent.destination);
      return describeRestored(intent);
    };
    await run.step(item, intent, restore, 'restore');
  }
}

export function restoreOperation(choice: EntryChoice, wish: Wish): Operation<RestoreItem> {
  if (choice.names.length > 1 && (wish.path || wish.branch)) throw new AgentwtError('invalid_input', ...ONE_AT_A_TIME);
  return entryOperation(choice, { name: 'restore', planEntry: restorePlanner(wish), apply: restoreItems });
}
