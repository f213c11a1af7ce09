import { writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import type { Refusal } from '../../shared/operations';
import { count, shellCommand } from '../../shared/text';
import { planPreparation, type Preparation } from '../checkouts/prepare';
import { chooseOrigin, describeOrigin } from '../checkouts/start-point';
import { branchAt, gitDirAt } from '../git/git-dirs';
import { findSet, type FoundSet } from '../sets/find-sets';
import { listLinks } from '../sets/links';
import { newRecord, type RecordOptions, storedPart, type StoredRecord } from '../sets/record';
import { chooseProjects, describeAbsent, readScope, type Scope } from '../sets/scope';
import type { Project } from '../sets/workspace';
import { settingsFor } from '../settings/store';
import { isInside, listFolder, lstatIfPresent } from '../system/files';
import { branchNameFault } from '../topology/layout';
import { type CreateItem, proposeCreation, recordSection } from './create-step';
import type { Operation } from './operation';
import { listSection } from './plan-section';

export interface MembersWish {
  name: string;
  repositories?: string[];
  branch?: string;
  from?: string;
}

interface Joining {
  scope: Scope;
  set: string;
  branch: string;
  from?: string;
  record?: StoredRecord;
}

interface MemberPlan {
  line?: string;
  steps: string[];
  refusals: Refusal[];
  preparation?: Preparation;
}

const SET_NAME = /^\w[\w-]{0,99}$/;

/** A bare repository has no checkout to take ignored files from. */
function checkoutOf({ path, commonDir }: Project): string | undefined {
  return path !== commonDir && gitDirAt(path) ? path : undefined;
}

async function findObstacle(project: Project, path: string, branch: string): Promise<Refusal | undefined> {
  const source = checkoutOf(project);
  const links = listLinks(project.commonDir);
  const ownPrimary =
    source && basename(project.commonDir) !== '.bare' ? [{ path: source, adminDir: project.commonDir }] : [];
  for (const other of [...ownPrimary, ...links]) {
    if (other.path === path) {
      const remedy = `If its folder is gone, run ${shellCommand('agentwt', '-C', project.path, 'repair', path)}`;
      return { code: 'destination_conflict', message: `Git has a worktree registered at ${path}.`, remedy };
    }
    if ((await branchAt(other.adminDir)) === branch) {
      const message = `${branch} is checked out at ${other.path}.`;
      return { code: 'branch_already_checked_out', message, remedy: 'Choose another branch with --branch.' };
    }
  }
  return undefined;
}

async function planMember(project: Project, { scope, set, branch, from, record }: Joining): Promise<MemberPlan> {
  const { alias, commonDir } = project;
  const path = join(set, alias);
  const source = checkoutOf(project);
  const { setup_command: setup } = settingsFor(scope.settings, project.path);
  const steps = planPreparation({ source, setup });
  const origin = await chooseOrigin({ commonDir, branch, from, folder: project.path });
  const obstacle = (await findObstacle(project, path, branch)) ?? [];
  const refusals = [obstacle, 'refusal' in origin ? origin.refusal : [], steps.refusals].flat();
  return {
    steps: steps.lines.map((line) => `${alias}: ${line}`),
    refusals: refusals.map((refusal) => ({ ...refusal, message: `${alias}: ${refusal.message}` })),
    ...(!('refusal' in origin) && {
      line: `${alias}: ${describeOrigin(branch, origin)}`,
      preparation: { addition: { ...origin, label: alias, commonDir, path, branch, record }, source, setup },
    }),
  };
}

async function planMembers(
  projects: Project[],
  joining: Joining,
  refusals: Refusal[],
): Promise<Omit<CreateItem, 'summary'>> {
  const { set, branch, from, record } = joining;
  const fault = branchNameFault(branch);
  if (fault)
    throw new AgentwtError('invalid_input', `No branch can be named ${branch}: ${fault}.`, 'Choose another name.');
  const outerFirst = [...projects].sort((a, b) => (join(set, a.alias) < join(set, b.alias) ? -1 : 1));
  const plans = await Promise.all(outerFirst.map((project) => planMember(project, joining)));
  const preparations = plans.flatMap(({ preparation }) => preparation ?? []);
  return {
    id: set,
    label: basename(set),
    path: set,
    preparations,
    sections: [
      ...listSection(
        'Members',
        plans.flatMap(({ line }) => line ?? []),
      ),
      ...listSection(
        'Then',
        plans.flatMap(({ steps }) => steps),
      ),
      ...recordSection(record),
    ],
    refusals: refusals.length > 0 ? refusals : plans.flatMap((plan) => plan.refusals),
    facts: [branch, from, preparations.map(({ addition, setup }) => [addition.commonDir, addition.path, setup])],
  };
}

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
