import { basename, join } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import type { Refusal } from '../../shared/operations';
import { shellCommand } from '../../shared/text';
import { planPreparation, type Preparation } from '../checkouts/prepare';
import { chooseOrigin, describeOrigin } from '../checkouts/start-point';
import { branchAt, gitDirAt } from '../git/git-dirs';
import { listLinks } from '../sets/links';
import type { StoredRecord } from '../sets/record';
import type { Scope } from '../sets/scope';
import type { Project } from '../sets/workspace';
import { settingsFor } from '../settings/store';
import { branchNameFault } from '../topology/layout';
import { type CreateItem, recordSection } from './create-step';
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

export async function planMembers(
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
