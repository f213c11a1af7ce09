import { AgentwtError } from '../../shared/errors';
import type { PlanSection, Refusal } from '../../shared/operations';
import type { Settings } from '../../shared/settings';
import { listCommits } from '../git/ancestry';
import { readChanges } from '../inventory/changes';
import type { Inventory } from '../inventory/inventory';
import type { Target } from '../inventory/targets';
import type { DraftItem, Proposal } from '../operations/operation';
import { chooseBranch, levelCheckoutOf } from './destination';
import { type Forecast, Forecaster } from './forecast';
import { Lander } from './lander';
import { readObstacles } from './obstacles';
import type { Work } from './recipe';
import { refusals } from './refusals';
import { readScene, type Scene } from './scene';
import { summarize, workSections } from './sections';
import { inspectSource, worktreesOf } from './source';

interface Request {
  title: string;
  subject: Pick<DraftItem, 'id' | 'label'>;
  work: Work;
  refusals: Refusal[];
  sections: PlanSection[];
}

/** The branch that `target` would land on, and what the state of its own worktree adds to the plan. */
export async function readBothSides(
  inventory: Inventory,
  target: Target,
  into: string | undefined,
  settings: Settings,
): Promise<{ scene: Scene; branch: string } & Pick<Request, 'refusals' | 'sections'>> {
  const branch = chooseBranch(inventory, into);
  if (target.branch === branch) {
    throw new AgentwtError(
      'same_branch',
      `${branch} cannot land on itself.`,
      'Name another branch with --into BRANCH.',
    );
  }
  const worktrees = worktreesOf(inventory, target);
  const [scene, changes] = await Promise.all([
    readScene(inventory, branch, settings),
    readChanges(inventory.repo, worktrees),
  ]);
  return { scene, branch, ...inspectSource(worktrees, changes, settings) };
}

export async function workOf(
  { destination, start }: Scene,
  method: Work['method'],
  source: Pick<Work, 'label' | 'head' | 'ref'>,
): Promise<Work> {
  return { ...source, method, commits: await listCommits(destination.inventory.repo, source.head, [start]) };
}

/** What stands against a result, apart from the files in its way. */
export function forecastRefusals({ canCommit }: Scene, { refusal, result }: Forecast): Refusal[] {
  if (refusal) return [refusal];
  return canCommit || result?.made === false ? [] : [refusals.noIdentity()];
}

/** The plan for bringing one piece of work to one branch. */
export async function proposeLanding(scene: Scene, { title, subject, work, ...source }: Request): Promise<Proposal> {
  const { destination, policy, start } = scene;
  const { branch, head, checkout } = destination;
  const forecaster = new Forecaster(destination, policy);
  const forecast = await forecaster.forecast(work, start).finally(() => forecaster.dispose());
  const bringsNothing = forecast.result?.head === start;
  if (bringsNothing && start === head && source.refusals.length === 0) {
    const left = source.sections.map((own) => `${own.title}: ${own.lines.join(', ')}.`);
    return {
      title,
      items: [],
      notes: [`${branch} already has what ${work.label} would bring.`, ...left],
      apply: async () => {},
    };
  }
  const item: DraftItem = {
    id: subject.id,
    label: subject.label,
    summary: bringsNothing
      ? `It adds nothing to ${start === head ? branch : `the upstream that ${branch} catches up with`}.`
      : summarize(work, forecast, branch),
    sections: [...source.sections, ...workSections(work, forecast)],
    refusals: [
      ...source.refusals,
      ...scene.refusals,
      ...forecastRefusals(scene, forecast),
      ...(await readObstacles(levelCheckoutOf(destination), forecast.changes, scene.catchUp)),
    ],
    facts: [branch, head, start, checkout?.path, work.method, work.commits.map(({ oid }) => oid)],
  };
  return {
    title,
    items: [item],
    notes: scene.notes,
    async apply(_items, run) {
      const lander = new Lander(destination, policy, run);
      await lander.land({ item, work }).finally(() => lander.dispose());
    },
  };
}
