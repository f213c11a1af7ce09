import { join } from 'node:path';
import { count } from '../../shared/text';
import { branchAt } from '../git/git-dirs';
import { findSet, type FoundSet } from '../sets/find-sets';
import { storedPart } from '../sets/record';
import { chooseProjects, readScope, type Scope } from '../sets/scope';
import type { Project } from '../sets/workspace';
import { listFolder } from '../system/files';
import { type CreateItem, proposeCreation } from './create-step';
import type { Operation } from './operation';
import { type MembersWish, planMembers } from './set-members';

async function sharedBranchOf({ members, name }: FoundSet): Promise<string> {
  const branches = new Set(await Promise.all(members.map(({ adminDir }) => branchAt(adminDir))));
  return (branches.size === 1 && [...branches][0]) || name;
}

export function addToSetOperation(
  folder: string,
  { name, repositories, branch, from }: MembersWish,
): Operation<CreateItem> {
  const read = async (): Promise<{ scope: Scope; set: FoundSet; projects: Project[] }> => {
    const scope = await readScope(folder);
    return { scope, set: findSet(scope, name), projects: chooseProjects(scope, repositories) };
  };
  return {
    name: 'set_add',
    async locks() {
      const { set, projects } = await read();
      return [set.path, ...projects.map(({ commonDir }) => commonDir)];
    },
    async plan() {
      const { scope, set, projects } = await read();
      const joining = projects.filter(({ commonDir }) => !set.members.some((member) => member.commonDir === commonDir));
      const isOccupied = ({ alias }: Project): boolean => listFolder(join(set.path, alias)).length > 0;
      const refusals = [
        ...(set.members.length === 0 ? set.blockers : []),
        ...joining.filter(isOccupied).map(({ alias }) => ({
          code: 'destination_conflict',
          message: `${join(set.path, alias)} is taken.`,
          remedy: alias === '.' ? "The workspace's own repository can only join a new set." : 'Move that away first.',
        })),
      ];
      const record = set.record && storedPart(set.record);
      const wanted = branch ?? (await sharedBranchOf(set));
      const item = await planMembers(joining, { scope, set: set.path, branch: wanted, from, record }, refusals);
      const summary =
        joining.length > 0 ? `Adds ${count(joining.length, 'worktree')} to ${set.path}` : 'They are members already.';
      const notes =
        record || joining.length === 0 ? [] : ['The set has no record to trust, so its new members get none.'];
      return proposeCreation(`Add to the set ${set.name}`, { ...item, summary }, notes);
    },
  };
}
