import type { Refusal } from '../../shared/operations';
import type { WorktreeRecord } from '../../shared/records';
import { shellCommand } from '../../shared/text';
import { isAdminDir, lockOf, registeredFolderOf } from '../git/git-dirs';
import { lstatIfPresent, realPath } from '../system/files';
import type { Link } from './links';
import { identityOf, usable } from './record';

/** No flag passes one. */
export type Blocker = Omit<Refusal, 'passed_by'>;

interface SetFolder {
  path: string;
  exists: boolean;
  isLink: boolean;
  members: Link[];
  strays: Link[];
  fault?: string;
}

const ONE_BY_ONE = 'Remove its worktrees one by one with `agentwt remove`.';

function moved(message: string): Blocker {
  return { code: 'set_moved', message, remedy: `Its records are kept. Move it back. Or: ${ONE_BY_ONE}` };
}

/** Why a member's record, or its lack of one, cannot be believed. */
function distrustOf(set: string, { path, adminDir, record }: Link): Blocker | undefined {
  if (record instanceof Error) {
    return { code: 'record_unreadable', message: `${record.message}.`, remedy: `Correct it. Or: ${ONE_BY_ONE}` };
  }
  if (record && !isAdminDir(adminDir)) {
    const message = `The record of ${path} is in ${adminDir}, outside git's admin dirs.`;
    return { code: 'record_outside_git', message, remedy: 'Look at where that folder came from.' };
  }
  if (record?.set !== undefined && record.set !== set && !lstatIfPresent(record.set)) {
    return moved(`It was moved here from ${record.set}.`);
  }
  if (record && record.set !== set) {
    const message = `${path} belongs to ${record.set ? `the set ${record.set}` : 'no set'}, says its record.`;
    return { code: 'other_set', message, remedy: 'Move that worktree out of this set first.' };
  }
  const registered = registeredFolderOf(adminDir);
  if (registered && realPath(registered) === path) return undefined;
  const remedy = `Run ${shellCommand('agentwt', 'repair', path)}`;
  return { code: 'unreadable', message: `Git has no registration that points to ${path}.`, remedy };
}

function lockBlockers({ path, adminDir }: Link): Blocker[] {
  const reason = lockOf(adminDir);
  if (reason === undefined) return [];
  const remedy = `Run ${shellCommand('agentwt', '-C', path, 'unlock', path)}`;
  return [{ code: 'locked', message: `${path} is locked${reason && ` (${reason})`}.`, remedy }];
}

/** What speaks against treating a folder as one set of ours, and the record that can be trusted. */
export function blockersOf(folder: SetFolder): { record?: WorktreeRecord; blockers: Blocker[] } {
  const { path, exists, isLink, members, strays, fault } = folder;
  if (fault) return { blockers: [{ code: 'unreadable', message: fault, remedy: 'Correct its permissions.' }] };
  if (isLink) {
    const message = `${path} has become a link, and links are never followed.`;
    return { blockers: [{ code: 'path_is_link', message, remedy: 'Put the folder back in its place.' }] };
  }
  if (members.length === 0) {
    if (strays[0]) return { blockers: [moved(`It was moved: one of its worktrees is now at ${strays[0].path}.`)] };
    const message = exists ? `${path} holds none of its worktrees any more.` : `The folder ${path} is gone.`;
    const remedy =
      'If it was moved, move it back. Otherwise `agentwt prune` drops its records once the folder is gone.';
    return { blockers: [{ code: 'set_gone', message, remedy }] };
  }

  const distrust = members.flatMap((member) => distrustOf(path, member) ?? []);
  const own = members.flatMap(({ record }) => (usable(record)?.set === path ? [usable(record)!] : []));
  if (new Set(own.map(identityOf)).size > 1) {
    distrust.push({ code: 'records_differ', message: 'Its members hold different records.', remedy: ONE_BY_ONE });
  }
  if (own.length === 0 && distrust.length === 0) {
    distrust.push({
      code: 'no_record',
      message: 'No worktree in it has a record naming this set.',
      remedy: ONE_BY_ONE,
    });
  }
  const record = distrust.length === 0 ? own[0] : undefined;
  const departed = strays
    .filter((stray) => record && identityOf(usable(stray.record)!) === identityOf(record))
    .map((stray) => moved(`One of its members was moved to ${stray.path}.`));
  const all = [...distrust, ...departed, ...members.flatMap(lockBlockers)];
  return { record, blockers: [...new Map(all.map((blocker) => [blocker.message, blocker])).values()] };
}
