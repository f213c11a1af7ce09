import { createHash } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { isPartialClone, writePack } from '../git/packs';
import type { Repository } from '../inventory/inventory';
import { dataPath } from '../system/data-folder';
import { deleteFolder } from '../system/delete-folder';
import { errorCode, listFolder } from '../system/files';
import { entryIds, readManifest } from './manifest';
import { archiveRootFor, makeArchiveFolder, type Surroundings, tidyRoot } from './places';

// An entry packs only what the landing branches lack. Their history is kept once for all entries, in a bare
// repository. It starts as hard links to the repository's own object files, which takes no time and no space,
// and which a gc cannot take away. Later entries add only the commits that are new.

const KEPT_REFS = 'refs/kept';
const oneAtATime = pLimit(1);

function create(store: string, { objectFormat }: Repository): void {
  makeArchiveFolder(store);
  for (const folder of [KEPT_REFS, 'objects/pack']) mkdirSync(join(store, folder), { recursive: true });
  const config = `[core]\nrepositoryFormatVersion = 1\nbare = true\n[extensions]\nobjectFormat = ${objectFormat}\n`;
  writeFileSync(join(store, 'config'), config);
  writeFileSync(join(store, 'HEAD'), 'ref: refs/heads/none\n');
}

/** False if links cannot give a whole copy: on another device, with borrowed objects, or during a repack. */
function linkObjects(source: string, target: string): boolean {
  if (existsSync(join(source, 'info', 'alternates'))) return false;
  const linkAll = (folder: string, wanted: RegExp): void => {
    mkdirSync(join(target, folder), { recursive: true });
    for (const name of listFolder(join(source, folder)).filter((file) => wanted.test(file))) {
      try {
        linkSync(join(source, folder, name), join(target, folder, name));
      } catch (error) {
        if (errorCode(error) !== 'EEXIST') throw error;
      }
    }
  };
  try {
    // Objects only ever move from loose files into packs, so in this order none slips through.
    for (const folder of listFolder(source)) if (/^[\da-f]{2}$/.test(folder)) linkAll(folder, /^[\da-f]+$/);
    linkAll('pack', /^[^.].*\.(pack|idx|promisor)$/);
    return true;
  } catch {
    return false;
  }
}

/** Two data folders can share a private root, and neither sees the entries with which the other needs a history. */
export function historyPathOf({ commonDir, objectFormat }: Repository, near: Surroundings): string {
  const key = createHash('sha256').update(`${objectFormat} ${commonDir}\0${dataPath()}`).digest('hex').slice(0, 16);
  return join(archiveRootFor(join(commonDir, 'objects'), near) ?? dataPath('archive'), 'history', `${key}.git`);
}

/** Makes sure that `store` holds all that `bases` reach. */
export function keepHistory(repo: Repository, store: string, bases: string[]): Promise<void> {
  return oneAtATime(async () => {
    const source = join(repo.commonDir, 'objects');
    const kept = listFolder(join(store, KEPT_REFS));
    const tips = bases.filter((oid) => !kept.includes(oid));
    if (tips.length === 0) return;
    if (kept.length === 0) create(store, repo);
    const into = join(store, 'objects');
    // What a shallow or partial clone holds below a kept commit can grow, so its files are linked each time.
    const partial = isPartialClone(repo.config);
    const linked = (kept.length === 0 || repo.shallow || partial) && linkObjects(source, into);
    if (!linked) await writePack(repo, { into, from: [source], tips, except: repo.shallow ? [] : kept, partial });
    for (const oid of tips) {
      writeFileSync(join(store, 'next-ref'), `${oid}\n`);
      renameSync(join(store, 'next-ref'), join(store, KEPT_REFS, oid));
    }
  });
}

function mayNeed(id: string, store: string): boolean {
  try {
    return (readManifest(id) ?? readManifest(id, 'draft'))?.members.some(({ history }) => history === store) ?? false;
  } catch {
    return true;
  }
}

/** Deletes a history once no entry but `leaving` builds on it. */
export function releaseHistory(store: string, leaving: string): Promise<void> {
  return oneAtATime(async () => {
    if (entryIds().some((id) => id !== leaving && mayNeed(id, store))) return;
    // Without its refs, what a crash leaves of it claims to hold nothing.
    await deleteFolder(join(store, KEPT_REFS));
    await deleteFolder(store);
    tidyRoot(dirname(dirname(store)));
  });
}
