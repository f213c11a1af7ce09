/** Rows are held by id, so that a new reading or another sort keeps them. */
export interface Selection {
  ids: ReadonlySet<string>;
  /** The row that the keyboard is on. */
  cursor?: string;
  /** Where a range starts. */
  anchor?: string;
  /** Asked for from elsewhere, so the filters give way if they hide it. */
  sought?: boolean;
}

export const NO_SELECTION: Selection = { ids: new Set() };

export function only(id: string): Selection {
  return { ids: new Set([id]), cursor: id, anchor: id };
}

export function toggled({ ids }: Selection, id: string): Selection {
  const next = new Set(ids);
  if (!next.delete(id)) next.add(id);
  return { ids: next, cursor: id, anchor: id };
}

export function extendedTo({ anchor }: Selection, id: string, order: string[]): Selection {
  const ends = [anchor === undefined ? -1 : order.indexOf(anchor), order.indexOf(id)];
  if (ends.includes(-1)) return only(id);
  return { ids: new Set(order.slice(Math.min(...ends), Math.max(...ends) + 1)), cursor: id, anchor };
}

/** The row `distance` away from the cursor, stopping at either end. */
export function stepFrom({ cursor }: Selection, distance: number, order: string[]): string | undefined {
  const from = cursor === undefined ? -1 : order.indexOf(cursor);
  return order[Math.max(0, Math.min(order.length - 1, from + distance))];
}
