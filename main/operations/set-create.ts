import { writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import { count } from '../../shared/text';
import { gitDirAt } from '../git/git-dirs';
import { newRecord, type RecordOptions } from '../sets/record';
import { chooseProjects, describeAbsent, readScope, type Scope } from '../sets/scope';
import { isInside, listFolder, lstatIfPresent } from '../system/files';
import { type CreateItem, proposeCreation } from './create-step';
import type { Operation } from './operation';
import { type MembersWish, planMembers } from './set-members';

const SET_NAME = /^\w[\w-]{0,99}$/;

/** Keeps sets out of the status of the checkout around them, without an edit to any file of the user's. */
function hideRoot({ workspace }: Scope, set: string): void {
  const root = dirname(set);
  const isOnlyOurs = listFolder(root).every((name) => name === basename(set));
  if (!workspace || !isInside(root, workspace.path) || !gitDirAt(workspace.path) || !isOnlyOurs) return;
  writeFileSync(join(root, '.gitignore'), '*\n');
}

export function createSetOperation(folder: string, wish: MembersWish & RecordOptions): Operation<CreateItem> {
  const { name, repositories, from } = wish;
  if (!SET_NAME.test(name)) {
    const remedy = 'Use up to 100 ASCII letters, digits, - and _, and do not start with -.';
    throw new AgentwtError('invalid_input', `A set cannot be named ${JSON.stringify(name)}.`, remedy);
  }
  return {
    name: 'set_create',
    async locks() {
      const scope = await readScope(folder);
      return [join(scope.root, name), ...chooseProjects(scope, repositories).map(({ commonDir }) => commonDir)];
    },
    async plan() {
      const scope = await readScope(folder);
      const { workspace } = scope;
      const projects = chooseProjects(scope, repositories);
      const set = join(scope.root, name);
      const isListed = projects.some((project) => workspace?.projects.includes(project));
      const record = newRecord(isListed ? workspace!.path : projects[0]!.path, wish, set);
      const remedy = 'Choose another name, or add to it with `agentwt set add`.';
      const taken = lstatIfPresent(set) ? [{ code: 'destination_conflict', message: `${set} exists.`, remedy }] : [];
      const item = await planMembers(projects, { scope, set, branch: wish.branch ?? name, from, record }, taken);
      const summary = `Makes ${count(projects.length, 'worktree')} in ${set}`;
      const notes = repositories?.length ? [] : describeAbsent(scope);
      const onMade = (): void => hideRoot(scope, set);
      return proposeCreation(`Create the set ${name}`, { ...item, summary, set: { onMade } }, notes);
    },
  };
}
