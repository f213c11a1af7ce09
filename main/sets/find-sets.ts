import { basename, join, relative, resolve, sep } from 'node:path';
import { AgentwtError, messageOf } from '../../shared/errors';
import type { WorktreeRecord } from '../../shared/records';
import type { WorktreeSet } from '../../shared/sets';
import { isInside, listFolder, lstatIfPresent, realPath } from '../system/files';
import { type Blocker, blockersOf } from './blockers';
import { isLive, type Link, listLinks, scanFolder } from './links';
import { usable } from './record';
import { projectsIn, type Scope } from './scope';

export interface Member extends Link {
  alias: string;
}

export interface FoundSet {
  name: string;
  path: string;
  state: WorktreeSet['state'];
  /** The worktrees in its folder, each after the one that holds it. */
  members: Member[];
  /** Worktrees whose record names it, but which are checked out somewhere else. */
  strays: Link[];
  /** Registrations whose record names it, but whose folder is gone. */
  stale: Link[];
  /** The record that its members agree on. Only such a record is acted on or passed on. */
  record?: WorktreeRecord;
  blockers: Blocker[];
}

export interface Survey {
  sets: FoundSet[];
  /** Every registration of the repositories. */
  links: Link[];
  /** What could not be read. */
  faults: { path: string; message: string }[];
}

function readMembers(path: string, live: Link[], skipped: string[]): Member[] {
  const found = [...live.filter((link) => isInside(link.path, path)), ...scanFolder(path, skipped)];
  return [...new Map(found.map((link) => [link.path, link])).values()]
    .map((link) => ({ ...link, alias: relative(path, link.path).split(sep).join('/') || '.' }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Finds sets two ways: the folders `candidates`, and those that the records of `commonDirs` name. It starts no git. */
export function findSets(commonDirs: string[], candidates: string[], skipped: string[]): Survey {
  const faults: Survey['faults'] = [];
  const links = commonDirs.flatMap((commonDir) => {
    try {
      return listLinks(commonDir);
    } catch (error) {
      faults.push({ path: commonDir, message: `Cannot list the worktrees of ${commonDir}: ${messageOf(error)}` });
      return [];
    }
  });
  const live = links.filter(isLive);
  const paths = [...new Set([...candidates, ...links.flatMap(({ record }) => usable(record)?.set ?? [])])].sort();
  // A record's word alone is no reason to search a folder, which could be any.
  const inhabited = new Set(candidates);
  for (const { path, record } of links) {
    const set = usable(record)?.set;
    if (set && isInside(path, set)) inhabited.add(set);
  }

  const folders = paths.map((path) => {
    try {
      const stats = lstatIfPresent(path);
      const isLink = stats !== undefined && (stats.isSymbolicLink() || realPath(path) !== path);
      const members = stats?.isDirectory() && !isLink && inhabited.has(path) ? readMembers(path, live, skipped) : [];
      return { path, exists: stats !== undefined, isLink, members };
    } catch (error) {
      return { path, exists: true, isLink: false, members: [], fault: `Cannot read ${path}: ${messageOf(error)}` };
    }
  });
  // A folder that was moved by hand still points to its admin dir, though git has lost track of it.
  const checkedOut = new Map([...live, ...folders.flatMap(({ members }) => members)].map((at) => [at.adminDir, at]));

  const sets = folders.flatMap((folder): FoundSet[] => {
    const { path, exists, isLink, members, fault } = folder;
    const naming = links.filter(({ record }) => usable(record)?.set === path);
    if (members.length === 0 && naming.length === 0 && !fault && !isLink) return [];
    const strays = naming
      .flatMap(({ adminDir }) => checkedOut.get(adminDir) ?? [])
      .filter((at) => !isInside(at.path, path));
    const stale = naming.filter(({ adminDir }) => !checkedOut.has(adminDir));
    const { record, blockers } = blockersOf({ ...folder, strays });
    const moved = blockers.some(({ code }) => code === 'set_moved');
    const state = moved ? 'moved' : exists && (members.length > 0 || isLink || fault) ? 'present' : 'gone';
    return [{ name: basename(path), path, state, members, strays, stale, record, blockers }];
  });
  // A set that was renamed within the root shows once, where it is now.
  const listed = new Set(sets.flatMap(({ members }) => members.map(({ adminDir }) => adminDir)));
  const isShownElsewhere = ({ members, strays }: FoundSet): boolean =>
    members.length === 0 && strays.length > 0 && strays.every(({ adminDir }) => listed.has(adminDir));
  return { sets: sets.filter((set) => !isShownElsewhere(set)), links, faults };
}

export function surveySets(scope: Scope): Survey {
  const faults: Survey['faults'] = [];
  let folders: string[] = [];
  try {
    folders = listFolder(scope.root).map((name) => join(scope.root, name));
  } catch (error) {
    faults.push({ path: scope.root, message: `Cannot list ${scope.root}: ${messageOf(error)}` });
  }
  const commonDirs = projectsIn(scope).map(({ commonDir }) => commonDir);
  const survey = findSets(commonDirs, folders, scope.settings.rebuildable);
  return { ...survey, faults: [...faults, ...survey.faults] };
}

/** The set that a user named, by its name or its folder. */
export function findSet(scope: Scope, name: string): FoundSet {
  const { sets } = surveySets(scope);
  const named = sets.filter((set) => set.name === name);
  const set =
    named.find(({ path }) => path === join(scope.root, name)) ??
    (named.length === 1 ? named[0] : sets.find(({ path }) => path === resolve(scope.folder, name)));
  if (set) return set;
  if (named.length > 1) {
    const message = `${name} could mean ${named.map(({ path }) => path).join(' and ')}.`;
    throw new AgentwtError('ambiguous_target', message, 'Name one of them by its folder.');
  }
  const renamed = sets.find(({ members }) =>
    members.some(({ record }) => basename(usable(record)?.set ?? '') === name),
  );
  if (renamed) throw new AgentwtError('set_moved', `The set ${name} was moved to ${renamed.path}.`, 'Move it back.');
  throw new AgentwtError('not_found', `There is no set ${name}.`, 'Run `agentwt set list` to see the sets.');
}
