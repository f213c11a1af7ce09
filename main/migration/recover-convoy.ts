import { dirname } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import { settleEntry, type Stored } from '../archive/store';
import { writePointers } from '../git/pointers';
import { type Inventory, readInventory } from '../inventory/inventory';
import type { Recovered } from '../operations/operation';
import { lstatIfPresent } from '../system/files';
import { archiveOriginals, type ConvoyIntent, copiesOf, describeArrival, type Logbook, settleIn } from './convoy';
import { takeFingerprint } from './fingerprint';
import { hasArrived, retreat } from './hop';

/** After a crash. Someone may be working at the new path by now, so a convoy that has arrived stays there. */
async function completeArrival(intent: ConvoyIntent, inventory: Inventory): Promise<{ stored?: Stored } | undefined> {
  const lastHops = intent.travellers.map(({ adminDir, to }) =>
    intent.hops.find((hop) => hop.adminDir === adminDir && hop.to === to && hasArrived(hop)),
  );
  if (intent.retreating || !lastHops.every((hop) => hop !== undefined)) return undefined;
  try {
    await writePointers(intent.hops.at(-1)!.pointers, 'after');
    for (const { to, adminDir } of lastHops) await takeFingerprint(inventory.repo, to, adminDir);
    return { stored: await archiveOriginals(intent, inventory) };
  } catch {
    const stored = await settleOriginals(intent);
    return stored && { stored };
  }
}

async function settleOriginals(intent: ConvoyIntent): Promise<Stored | undefined> {
  return copiesOf(intent).length > 0 ? settleEntry(intent.archiveId) : undefined;
}

export async function recoverConvoy(
  intent: ConvoyIntent,
  { error }: { error?: unknown },
): Promise<Recovered<ConvoyIntent>> {
  const { commonDir, container, travellers, hops } = intent;
  const stored = await settleOriginals(intent);
  const inventory = await readInventory(commonDir);
  const arrival = stored ? { stored } : error ? undefined : await completeArrival(intent, inventory);
  if (arrival) {
    const logbook: Logbook = new Map();
    await settleIn(intent, inventory, arrival.stored, logbook);
    const outcomes = travellers
      .filter(({ from, to }) => from !== to)
      .map((one) => describeArrival(intent, one, logbook));
    return {
      ...(outcomes.length === 1 && outcomes[0]),
      finished: true,
      message: outcomes.map(({ message }) => message).join(' '),
    };
  }

  const kept: string[] = [];
  for (const hop of [...hops].reverse()) {
    const copy = await retreat(hop, container);
    if (copy) kept.push(`Its copy had been changed, so that is kept at ${copy}.`);
  }
  // With its device away, a folder is in neither place, and only the journal says where it went.
  const astray = travellers.find(({ from }) => hops.length > 0 && !lstatIfPresent(dirname(from)));
  if (astray) throw new AgentwtError('not_found', `${dirname(astray.from)} is not there.`, 'Mount its device again.');
  const places = travellers.map(({ label, from }) => `${label} is at ${from}, as before.`);
  return { finished: false, message: [...places, ...kept].join(' ') };
}
