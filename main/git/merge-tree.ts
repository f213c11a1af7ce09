import { type BytePath, displayPath } from './paths';
import type { ScratchStore } from './scratch-store';
import { fieldReader, GitSession } from './session';

export interface MergeMessage {
  /** Git's name for the conflict, such as `contents` or `modify/delete`. */
  kind: string;
  paths: BytePath[];
  text: string;
}

export interface MergeResult {
  /** The only sign of success: a conflict can name no path, and can leave the tree as it was. */
  clean: boolean;
  tree: string;
  paths: BytePath[];
  conflicts: MergeMessage[];
  /** The files that both sides changed, whose contents a merge driver would get to decide. */
  contentMerged: BytePath[];
}

const MERGE_TREE = ['merge-tree', '--write-tree', '--stdin', '--name-only', '--messages'];

/**
 * Takes the complete records off the front of `fields`. Each is a status, a tree, the conflicted paths, an empty
 * field, the messages and a closing field.
 */
export function parseMerges(fields: string[]): MergeResult[] {
  const merges: MergeResult[] = [];
  let taken = 0;
  for (let i = 0; /^[01]$/.test(fields[i] ?? ''); taken = ++i) {
    const merge: MergeResult = {
      clean: fields[i] === '1',
      tree: fields[i + 1] ?? '',
      paths: [],
      conflicts: [],
      contentMerged: [],
    };
    for (i += 2; fields[i]; i++) merge.paths.push(fields[i] as BytePath);
    // The closing field is empty, or holds the advice that some versions print about submodules.
    for (i++; /^\d+$/.test(fields[i] ?? '');) {
      const end = i + 1 + Number(fields[i]);
      const paths = fields.slice(i + 1, end) as BytePath[];
      const kind = /^CONFLICT ?\((.*)\)/.exec(fields[end] ?? '')?.[1];
      if (kind) merge.conflicts.push({ kind, paths, text: displayPath((fields[end + 1] ?? '') as BytePath).trim() });
      else if (fields[end] === 'Auto-merging') merge.contentMerged.push(...paths);
      i = end + 2;
    }
    if (i >= fields.length) break;
    // Git also announces a folder in a file's way that it then resolves.
    merge.conflicts = merge.conflicts.filter(
      ({ kind, paths }) =>
        !merge.clean && (kind !== 'file/directory' || paths.some((path) => merge.paths.includes(path))),
    );
    merges.push(merge);
  }
  fields.splice(0, taken);
  return merges;
}

function mergeReader(): (chunk: Buffer) => MergeResult[] {
  const readFields = fieldReader();
  let fields: string[] = [];
  return (chunk) => parseMerges((fields = fields.concat(readFields(chunk))));
}

/**
 * Older versions of git print merges only when their output buffer is full. A conflict over a file with a very long
 * name fills it, for far less than a new process costs.
 */
async function writeFillerMerge(store: ScratchStore): Promise<string> {
  const blob = Buffer.from(await store.writeObject('blob', Buffer.alloc(0)), 'hex');
  const commitWith = async (mode: string | undefined, parents: string[]): Promise<string> => {
    const entries = mode ? [Buffer.from(`${mode} ${'x'.repeat(2500)}\0`), blob] : [];
    return store.writeCommit({ tree: await store.writeObject('tree', Buffer.concat(entries)), parents, time: 1 });
  };
  const base = await commitWith('100644', []);
  const sides = await Promise.all([commitWith('100755', [base]), commitWith(undefined, [base])]);
  return `${sides.join(' ')}\n`;
}

/** Merges commits in a scratch store, under git's defaults and `overrides`. */
export class Merges extends GitSession<MergeResult> {
  constructor(store: ScratchStore, overrides: string[] = []) {
    super(() => ({ ...store.place, overrides }), {
      args: MERGE_TREE,
      reader: mergeReader,
      questionsPerProcess: 1,
      filler: () => writeFillerMerge(store),
    });
  }

  merge(ours: string, theirs: string): Promise<MergeResult> {
    return this.ask(`${ours} ${theirs}\n`);
  }
}
