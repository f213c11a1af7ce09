import { once } from '../system/once';
import { remembered } from '../system/remembered';
import type { Blobs } from './blobs';
import type { BytePath } from './paths';
import { GitError } from './run';
import type { ScratchStore } from './scratch-store';
import { ABSENT, folderVersion, isFolder, objectOf, type PathChange, type Version } from './tree-diffs';

/** A file or folder whose id is known, and whose objects may not exist yet. */
export interface Item {
  version: Version;
  /** Puts it in the scratch store. Absent when git has it already. */
  write?: () => Promise<unknown>;
}

/** A change, with the way to write what it leaves. */
export interface Change extends PathChange, Pick<Item, 'write'> {}

/** A tree's entries as git stores and sorts them: `MODE NAME\0ID`, one character for each byte. */
type Entries = string[];

interface Folder {
  entries: Entries;
  /** By name, the entries that git may not have. */
  writers: Map<string, Item['write']>;
}

const FOLDER_MODE = '40000 ';

export function parseTree(content: string, idBytes: number): Entries {
  return content.match(new RegExp(`[^\\0]+\\0[^]{${idBytes}}`, 'gy')) ?? [];
}

function entryOf(name: string, version: Version): string {
  const mode = isFolder(version) ? FOLDER_MODE : version.slice(0, 7);
  return `${mode}${name}\0${Buffer.from(objectOf(version), 'hex').toString('latin1')}`;
}

export function versionOf(entry: string): Version {
  const id = Buffer.from(entry.slice(entry.indexOf('\0') + 1), 'latin1').toString('hex');
  return `${entry.slice(0, entry.indexOf(' ')).padStart(6, '0')} ${id}`;
}

/** Git sorts a folder as if its name ended with a slash. */
function sortKeyOf(entry: string): string {
  const name = entry.slice(entry.indexOf(' ') + 1, entry.indexOf('\0'));
  return entry[0] === '1' ? name : `${name}/`;
}

function placeFor(entries: Entries, key: string): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sortKeyOf(entries[middle]!) < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

function placeOf(entries: Entries, name: string): number | undefined {
  for (const key of [name, `${name}/`]) {
    const place = placeFor(entries, key);
    if (place < entries.length && sortKeyOf(entries[place]!) === key) return place;
  }
  return undefined;
}

export function versionIn(entries: Entries, name: string, place = placeOf(entries, name)): Version {
  return place === undefined ? ABSENT : versionOf(entries[place]!);
}

function itemIn({ entries, writers }: Folder, name: string, place = placeOf(entries, name)): Item {
  return { version: versionIn(entries, name, place), write: writers.get(name) };
}

/** Writes a tree whose entries are named by their places in the list, and returns its id. */
export function writeNumberedTree(store: ScratchStore, versions: Version[]): Promise<string> {
  const entries = versions.map((version, i) => (version === ABSENT ? '' : entryOf(`${i}`.padStart(4, '0'), version)));
  return store.writeObject('tree', Buffer.from(entries.join(''), 'latin1'));
}

/** Looks into trees and makes changed copies of them, in memory. A copy has the id that git would give it. */
export class Trees {
  private readonly folders = new Map<Version, Promise<Folder>>();

  constructor(
    private readonly store: ScratchStore,
    private readonly objects: Blobs,
  ) {}

  find(root: Item, paths: BytePath[]): Promise<Item[]> {
    const found = new Map<string, Promise<Item>>([['', Promise.resolve(root)]]);
    const itemAt = (path: string): Promise<Item> =>
      remembered(found, path, async () => {
        const cut = path.lastIndexOf('/');
        const parent = await itemAt(path.slice(0, Math.max(cut, 0)));
        return isFolder(parent.version) ? itemIn(await this.open(parent), path.slice(cut + 1)) : { version: ABSENT };
      });
    return Promise.all(paths.map(itemAt));
  }

  /** Puts files in place or takes them away, but turns none into a folder or back. `changes` lists what that changed, with the folders. */
  async edit(root: Item, files: Omit<Change, 'from'>[]): Promise<{ root: Item; changes: Change[] }> {
    const changes: Change[] = [];
    return { root: this.close(await this.editFolder(root, '', files, changes)), changes };
  }

  async read(tree: string): Promise<Entries> {
    const content = await this.objects.read(tree);
    if (!content) throw new GitError(['cat-file'], `the tree ${tree} is missing or too large`);
    return parseTree(content.toString('latin1'), tree.length / 2);
  }

  private open({ version, write }: Item): Promise<Folder> {
    return remembered(this.folders, version, async () => {
      await write?.();
      return { entries: isFolder(version) ? await this.read(objectOf(version)) : [], writers: new Map() };
    });
  }

  private close(folder: Folder): Item {
    const content = (): Buffer => Buffer.from(folder.entries.join(''), 'latin1');
    const version = folderVersion(this.store.idOfObject('tree', content()));
    remembered(this.folders, version, async () => folder);
    const writeParts = (): unknown[] => [...folder.writers.values()].map((write) => write?.());
    return { version, write: once(() => Promise.all([this.store.writeObject('tree', content()), ...writeParts()])) };
  }

  private async editFolder(
    start: Item,
    prefix: string,
    files: Omit<Change, 'from'>[],
    changes: Change[],
  ): Promise<Folder> {
    const before = await this.open(start);
    const folder: Folder = { entries: before.entries.slice(), writers: new Map(before.writers) };
    const { entries, writers } = folder;
    const byName = new Map<string, typeof files>();
    for (const file of files) remembered(byName, file.path.slice(prefix.length).split('/', 1)[0]!, () => []).push(file);

    for (const [name, within] of byName) {
      const path = (prefix + name) as BytePath;
      const place = placeOf(entries, name);
      const old = itemIn(folder, name, place);
      let item: Item = { version: within[0]!.to, write: within[0]!.write };
      if (within[0]!.path !== path) {
        const inner = await this.editFolder(old, `${path}/`, within, changes);
        item = inner.entries.length > 0 ? this.close(inner) : { version: ABSENT };
      }
      if (item.version === old.version) continue;
      changes.push({ path, from: old.version, to: item.version, write: item.write });
      writers.set(name, item.write);
      const entry = item.version && entryOf(name, item.version);
      if (place === undefined) entries.splice(placeFor(entries, sortKeyOf(entry)), 0, entry);
      else if (entry) entries[place] = entry;
      else entries.splice(place, 1);
    }
    return folder;
  }
}
