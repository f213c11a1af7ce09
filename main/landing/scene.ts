import { describeHolder } from '../../shared/holder-words';
import type { Holder } from '../../shared/holders';
import type { Refusal } from '../../shared/operations';
import type { Settings } from '../../shared/settings';
import { count } from '../../shared/text';
import { listCommits } from '../git/ancestry';
import { hasIdentity } from '../git/committing';
import type { PathChange } from '../git/tree-diffs';
import { readHolders } from '../holders/read-holders';
import type { Inventory } from '../inventory/inventory';
import { type Destination, findStart, levelCheckoutOf, readDestination } from './destination';
import { readDiff, readObstacles } from './obstacles';
import { type Policy, readPolicy } from './policy';
import { fileSections } from './sections';

/** All that a plan knows about the branch that it lands on. */
export interface Scene {
  destination: Destination;
  policy: Policy;
  /** The commit that results are made on. */
  start: string;
  /** What catching up with the upstream changes. */
  catchUp: PathChange[];
  canCommit: boolean;
  /** The live agents in its checkout, other than the caller. `null`: unknown. */
  agents: Holder[] | null;
  /** These hold for whatever is landed. */
  refusals: Refusal[];
  notes: string[];
}

export async function readAgents({ inventory, checkout }: Destination, settings: Settings): Promise<Holder[] | null> {
  const holders = checkout ? (await readHolders(inventory, settings)).holders.get(checkout.path) : [];
  return holders ? holders.filter(({ blocks, caller }) => blocks && !caller) : null;
}

async function describeCatchUp(
  { inventory, branch, head, upstream }: Destination,
  start: string,
  changes: PathChange[],
): Promise<string> {
  const behind = count((await listCommits(inventory.repo, start, [head])).length, 'commit');
  const files = fileSections(changes).map(({ title, lines }) =>
    title.endsWith('deleted') ? `${title} (${lines.join(', ')})` : title,
  );
  return `${branch} is ${behind} behind ${upstream?.name}, and is fast-forwarded first: ${files.join(', ') || 'no file changes'}.`;
}

export async function readScene(inventory: Inventory, branch: string, settings: Settings): Promise<Scene> {
  const destination = await readDestination(inventory, branch);
  const { head, checkout, place } = destination;
  const [policy, { start, refusals }, canCommit, agents] = await Promise.all([
    readPolicy(destination),
    findStart(inventory, branch, head),
    hasIdentity(place),
    readAgents(destination, settings),
  ]);
  const isBehind = start !== head;
  const catchUp = isBehind ? await readDiff(inventory.repo, head, start) : [];
  const notes = [
    isBehind && (await describeCatchUp(destination, start, catchUp)),
    checkout
      ? `The files in ${checkout.path} move with ${branch}.`
      : `No worktree holds ${branch}, so only the branch moves.`,
    ...(agents ?? []).map((agent) => `${describeHolder(agent)} is open in that checkout.`),
  ];
  return {
    destination,
    policy,
    start,
    catchUp,
    canCommit,
    agents,
    refusals: [
      ...destination.refusals,
      ...refusals,
      ...(isBehind ? await readObstacles(levelCheckoutOf(destination), catchUp) : []),
    ],
    notes: notes.filter((note) => note !== false),
  };
}
