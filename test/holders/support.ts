import { readHolders } from '../../main/holders/read-holders';
import { readInventory } from '../../main/inventory/inventory';
import { readSettings } from '../../main/settings/store';
import { holder } from '../../shared/holders';

/** Reads the holders, and checks each against its schema. */
export async function look(repo: { path: string }, options = {}) {
  const inventory = await readInventory(repo.path);
  const reading = await readHolders(inventory, await readSettings(), options);
  const at = ({ path }: { path: string }) => reading.holders.get(path)?.map((one) => holder.parse(one)) ?? null;
  return { ...reading, inventory, at };
}
