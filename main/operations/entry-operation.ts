import { count } from '../../shared/text';
import { findEntries } from '../archive/catalogue';
import { entryFolder, type Manifest } from '../archive/manifest';
import type { DraftItem, Operation, Proposal, Run } from './operation';

/** Archive entries as the user named them. Labels are looked up in `commonDir`, or without one everywhere. */
export interface EntryChoice {
  names: string[];
  commonDir?: string;
}

interface EntryWork<Item extends DraftItem> {
  name: string;
  planEntry(manifest: Manifest, signal?: AbortSignal): Promise<Item>;
  apply: Proposal<Item>['apply'];
}

/** An operation with one item for each entry. */
export function entryOperation<Item extends DraftItem>(
  { names, commonDir }: EntryChoice,
  { name, planEntry, apply }: EntryWork<Item>,
): Operation<Item> {
  return {
    name,
    // An entry that belongs to no repository is its own lock.
    locks: async () =>
      findEntries(names, commonDir).flatMap(({ id, locks }) => (locks.length > 0 ? locks : entryFolder(id))),
    async plan({ signal, emit }) {
      const manifests = findEntries(names, commonDir);
      const items: Item[] = [];
      for (const [done, manifest] of manifests.entries()) {
        emit?.({ type: 'progress', message: `Reading ${manifest.label}`, done, total: manifests.length });
        items.push(await planEntry(manifest, signal));
      }
      const subject = items.length === 1 ? items[0]!.label : count(items.length, 'entry', 'entries');
      return { title: `${name.charAt(0).toUpperCase()}${name.slice(1)} ${subject}`, items, apply };
    },
  };
}

export function deletionProgress({ label }: DraftItem, run: Run): (files: number) => void {
  return (files) => run.emit({ type: 'progress', message: `Deleting from ${label}: ${count(files, 'file')}` });
}
