import { basename, dirname, sep } from 'node:path';
import type { Row } from '../../shared/status';
import type { Worktree } from '../inventory/worktrees';
import { configFilesIn, DEFAULT_ROOT } from './config-files';
import { readRecord, type RecordReading, usable } from './record';

interface Membership extends Pick<Row, 'set' | 'record'> {
  finding?: string;
}

const known = new WeakMap<Worktree, Membership>();

/** Older releases of meta write no record, and only the place gives their sets away. */
function unrecordedSetAround(path: string): string | undefined {
  if (!path.includes(sep + DEFAULT_ROOT + sep)) return undefined;
  for (let set = path; set !== dirname(set); set = dirname(set)) {
    try {
      if (basename(dirname(set)) === DEFAULT_ROOT && configFilesIn(dirname(dirname(set))).length > 0) return set;
    } catch {
      // A worktree below a folder that we may not enter is reported as unreadable.
    }
  }
  return undefined;
}

function describe(path: string, reading: RecordReading): Membership {
  const set = usable(reading) ? usable(reading)!.set : unrecordedSetAround(path);
  return {
    set: set === undefined ? undefined : { name: basename(set), path: set },
    ...(reading instanceof Error ? { record: null, finding: reading.message } : { record: reading }),
  };
}

/** A worktree's record and set, read once for each inventory. */
export function membershipOf(worktree: Worktree | undefined): Membership {
  if (!worktree?.adminDir || worktree.primary) return {};
  if (!known.has(worktree)) known.set(worktree, describe(worktree.path, readRecord(worktree.adminDir)));
  return known.get(worktree)!;
}
