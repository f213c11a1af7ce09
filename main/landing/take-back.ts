import type { Refusal } from '../../shared/operations';
import { count, shortOid } from '../../shared/text';
import { newEntryId } from '../archive/manifest';
import { storeEntry } from '../archive/store';
import { listCommits } from '../git/ancestry';
import { type Inventory, readInventory } from '../inventory/inventory';
import type { DoneStep, Outcome, Proposal, Run, UndoItem } from '../operations/operation';
import { readSettings, settingsFor } from '../settings/store';
import { type Destination, levelCheckoutOf, readDestination } from './destination';
import { carryOutMove, folderOfMove, type Move, prepareMove } from './move';
import { readDiff, readObstacles } from './obstacles';
import { agentRefusals, refuse } from './refusals';
import { readAgents } from './scene';
import { commitSection, fileSections } from './sections';

type Item = UndoItem & { reverse: Move; inventory: Inventory };

/** Runs of steps with nobody else's commit between them, newest first. */
function unbrokenRuns(steps: DoneStep<Move>[]): DoneStep<Move>[][] {
  const runs: DoneStep<Move>[][] = [];
  for (const step of steps) {
    if (runs.at(-1)?.at(-1)?.intent.before === step.intent.after) runs.at(-1)!.push(step);
    else runs.push([step]);
  }
  return runs;
}

async function publishedRefusals({ inventory, branch, upstream }: Destination, reverse: Move): Promise<Refusal[]> {
  if (!upstream || !reverse.backwards) return [];
  const known = [reverse.after, ...(reverse.upstream ? [reverse.upstream] : [])];
  const [own, unpublished] = await Promise.all([
    listCommits(inventory.repo, reverse.before, known),
    listCommits(inventory.repo, reverse.before, [...known, upstream.head]),
  ]);
  if (own.length === unpublished.length) return [];
  const message = `${upstream.name} already has ${count(own.length - unpublished.length, 'commit')} of it.`;
  return [{ code: 'published', message, remedy: `Use \`git revert\` on ${branch} instead.` }];
}

async function planRun(steps: DoneStep<Move>[], position: number): Promise<Item> {
  const [newest, oldest] = [steps[0]!.intent, steps.at(-1)!.intent];
  const { branch, after: before } = newest;
  const reverse: Move = { ...oldest, before, after: oldest.before, backwards: !oldest.backwards };
  const inventory = await readInventory(folderOfMove(newest));
  const item = {
    inventory,
    id: position === 0 ? branch : `${branch} ${before}`,
    label: branch,
    summary: `Moves ${branch} from ${shortOid(before)} ${reverse.backwards ? 'back ' : ''}to ${shortOid(reverse.after)}.`,
    facts: [before, reverse.after],
    undoes: steps,
    reverse,
  };
  const now = inventory.branches.find(({ name }) => name === branch)?.head;
  if (now !== before) {
    const labels = steps.flatMap(({ items }) => items.map(({ label }) => label)).join(', ');
    const message = `${branch} has ${now ? `moved on to ${shortOid(now)}` : 'been deleted'} since ${labels}.`;
    return { ...item, refusals: [{ code: 'moved_since', message, remedy: 'Use `git revert` instead.' }] };
  }

  const destination = await readDestination(inventory, branch);
  const { repo, trunk } = inventory;
  const { checkout } = destination;
  const settings = settingsFor(await readSettings(), repo.path);
  const isAgentsOwn = checkout && !checkout.primary && branch !== trunk.branch;
  const [commits, changes, published, agents] = await Promise.all([
    reverse.backwards ? listCommits(repo, before, [reverse.after]) : listCommits(repo, reverse.after, [before]),
    readDiff(repo, before, reverse.after),
    publishedRefusals(destination, reverse),
    isAgentsOwn ? readAgents(destination, settings) : [],
  ]);
  const fate = reverse.backwards ? 'taken back, and kept in the archive' : 'put back';
  return {
    ...item,
    summary: item.summary + (checkout ? ` The files in ${checkout.path} move with it.` : ''),
    facts: [item.facts, checkout?.path],
    sections: [...commitSection(commits, `${count(commits.length, 'commit')} ${fate}`), ...fileSections(changes)],
    refusals: [
      ...published,
      ...agentRefusals(agents),
      ...destination.refusals,
      ...(await readObstacles(levelCheckoutOf(destination), changes)),
    ],
  };
}

async function keepInArchive(id: string, { inventory, reverse: { branch, before, after } }: Item): Promise<void> {
  const [label, name] = [`${branch} before an undo`, `undone-${shortOid(before)}`];
  // The archive shows an entry as what it adds to the trunk, so it must see the trunk as the undo leaves it.
  const local = inventory.trunk.local && {
    ...inventory.trunk.local,
    ...(branch === inventory.trunk.branch && { head: after }),
  };
  const afterwards = { ...inventory, trunk: { ...inventory.trunk, local } };
  await storeEntry(id, {
    operation: 'undo',
    label,
    summary: `What an undo took off ${branch}. It comes back as the branch ${name}.`,
    members: [{ inventory: afterwards, label, branch: name, head: before, bases: [after] }],
  });
}

async function takeBack(item: Item, run: Run): Promise<void> {
  const { reverse } = item;
  const archiveId = reverse.backwards ? newEntryId() : undefined;
  await run.step<Move>(item, { ...reverse, startedAt: undefined, archiveId }, async (step): Promise<Outcome> => {
    if (archiveId) await keepInArchive(archiveId, item);
    const { move, refusals } = await prepareMove(folderOfMove(reverse), reverse);
    if (refusals[0]) refuse(refusals[0]);
    await step.update({ ...move, archiveId });
    await carryOutMove(move, `reset: moving to ${move.after}`);
    return { message: `${move.branch} is at ${shortOid(move.after)} again.`, archive_id: archiveId };
  });
}

export async function planTakeBack(steps: DoneStep<Move>[]): Promise<Omit<Proposal<Item>, 'title'>> {
  return {
    items: await Promise.all(unbrokenRuns(steps).map(planRun)),
    async apply(items, run) {
      for (const item of items) await takeBack(item, run);
    },
  };
}
