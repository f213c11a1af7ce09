import { formatDuration } from '../../shared/duration';
import type { PlanSection } from '../../shared/operations';
import { addAll, type Creation, firstMissing } from '../checkouts/additions';
import { bindHooks, type Preparation, prepareAll } from '../checkouts/prepare';
import type { StoredRecord } from '../sets/record';
import type { DraftItem, Proposal } from './operation';

export interface CreateItem extends DraftItem {
  /** Where the worktree or the set is. */
  path: string;
  /** Empty when all of it is there already. */
  preparations: Preparation[];
  /** Present for a new set. `onMade` runs once its members are there. */
  set?: { onMade(): void };
}

export function recordSection(record: StoredRecord | undefined): PlanSection[] {
  const { ttl_seconds: ttl, ephemeral, custom = {} } = record ?? {};
  const lines = [
    ...(ttl === undefined ? [] : [`Expires after ${formatDuration(ttl)}, and is then offered to \`agentwt prune\``]),
    ...(ephemeral ? ['Ephemeral: `agentwt prune` may take it at any age'] : []),
    ...Object.entries(custom).map(([key, value]) => `${key}=${value}`),
  ];
  return lines.length > 0 ? [{ title: 'Its record', lines }] : [];
}

/** Makes an item's worktrees all or none, then gets each ready once the locks are free. */
export function proposeCreation(title: string, item: CreateItem, notes: string[] = []): Proposal<CreateItem> {
  const { path, preparations, set } = item;
  const additions = preparations.map(({ addition }) => addition);
  const isSingle = additions.length === 1 && additions[0]!.path === path;
  const made = `${isSingle || set ? 'Created at' : 'Added to'} ${path}`;
  let hooks: (string | undefined)[] | undefined;

  return {
    title,
    items: [item],
    notes,
    async apply(_accepted, run) {
      if (additions.length === 0) return run.report(item, 'done', { message: `It is at ${path}`, path });
      const top = isSingle || set ? firstMissing(path) : path;
      const creation: Creation = { additions, top, set: set && path };
      let done = 0;
      const onAdded = (): void =>
        run.emit({ type: 'progress', message: 'Checking out', done: ++done, total: additions.length });
      const act = async (): Promise<{ message: string; path: string }> => {
        await addAll(creation, onAdded, run.signal);
        set?.onMade();
        hooks = await Promise.all(preparations.map(bindHooks));
        return { message: made, path };
      };
      await run.step(item, creation, act, 'create');
    },
    async afterwards(_results, run) {
      if (!hooks) return;
      const prepared = await prepareAll(preparations, item.id, run);
      const lines = prepared.flatMap(({ sentences }, i) =>
        [hooks![i] ?? [], sentences].flat().map((text) => (isSingle ? text : `${additions[i]!.label}: ${text}`)),
      );
      if (lines.length === 0) return;
      const outcome = prepared.every(({ ok }) => ok) ? 'done' : 'failed';
      run.report(item, outcome, { message: [made, ...lines].join('\n'), path });
    },
  };
}
