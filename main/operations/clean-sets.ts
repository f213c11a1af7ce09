import { findSets, type FoundSet } from '../sets/find-sets';
import { membershipOf } from '../sets/membership';
import { readSettings } from '../settings/store';
import type { ArchiveItem } from './archive-step';
import { memberJudge } from './group-removal';
import type { Operation } from './operation';
import { groupOf, locksOf, planSetRemoval } from './set-remove';

/** The sets with a member in one of the repositories. Those whose folders are gone are left to `prune`. */
async function setsOf(commonDirs: string[]): Promise<FoundSet[]> {
  const { sets } = findSets(commonDirs, [], (await readSettings()).rebuildable);
  return sets.filter(({ members }) => members.length > 0);
}

function refuseAlone(item: ArchiveItem): ArchiveItem {
  const { set, finding } = membershipOf(item.request.members[0]?.worktree);
  if (!set && !finding) return item;
  const message = set ? `It is a member of the set ${set.name}.` : `${finding}. It may be a member of a set.`;
  const refusal = { code: 'set_member', message, remedy: '`agentwt remove` takes it alone.' };
  return { ...item, refusals: [refusal, ...(item.refusals ?? [])] };
}

/**
 * Makes a clean-up take a member only with its whole set: when something of it has landed, and every member has
 * landed or has no work. If `named`, the plan's own items say which sets are meant.
 */
export function withWholeSets(clean: Operation<ArchiveItem>, named: boolean): Operation<ArchiveItem> {
  return {
    ...clean,
    async locks() {
      const own = await clean.locks();
      return [...own, ...(await setsOf(own)).flatMap(locksOf)];
    },
    async plan(context) {
      const [proposal, commonDirs] = await Promise.all([clean.plan(context), clean.locks()]);
      const ids = new Set(proposal.items.map(({ id }) => id));
      const sets = (await setsOf(commonDirs)).filter(
        ({ members }) => !named || members.some(({ path }) => ids.has(path)),
      );
      const paths = sets.flatMap(({ members }) => members.map(({ path }) => path));
      const judge = memberJudge(paths, context.signal);
      const notes: string[] = [];

      const planSet = async (set: FoundSet): Promise<ArchiveItem[]> => {
        const group = groupOf(set, { operation: 'clean', onlyFinished: true, deleteBranches: true });
        const members = await Promise.all(group.members.map(judge));
        if (!named && !members.some(({ row }) => row?.verdicts?.state === 'integrated')) return [];
        const item = await planSetRemoval(set, group, context.signal, members);
        const refusals = item.refusals?.map(({ passed_by, ...rest }) => ({
          ...rest,
          ...(passed_by !== 'force' && { passed_by }),
        }));
        if (!named && refusals?.[0]) {
          notes.push(`Work of the set ${set.name} has landed, but a set goes only as a whole. ${refusals[0].message}`);
          return [];
        }
        // An item's id has to work as a target, which a member's path does.
        const own =
          members.find(({ path }) => ids.has(path)) ?? members.find(({ commonDir }) => commonDirs.includes(commonDir));
        return [{ ...item, id: own?.path ?? item.id, group: 'Whole sets', refusals }];
      };
      const whole = (await Promise.all(sets.map(planSet))).flat();
      const items = [...proposal.items.filter(({ id }) => !paths.includes(id)).map(refuseAlone), ...whole];
      const title = whole.length > 0 ? 'Clean up what has landed' : proposal.title;
      return { ...proposal, title, items, notes: [...notes.sort(), ...(proposal.notes ?? [])] };
    },
  };
}
