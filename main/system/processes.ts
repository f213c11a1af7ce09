import { errorCode, readTextIfPresent } from './files';

export interface ProcessStat {
  parent: number;
  name: string;
  /** When it started, which tells it from a later process with its pid. */
  ticks: string;
  ended: boolean;
}

export function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** What Linux says of a process. Undefined only if there is none. */
export function readProcessStat(pid: number): ProcessStat | undefined {
  let stat: string | undefined;
  try {
    stat = readTextIfPresent(`/proc/${pid}/stat`);
  } catch (error) {
    if (errorCode(error) !== 'ESRCH') throw error;
  }
  if (!stat) return undefined;
  // The name may hold spaces and brackets.
  const nameEnd = stat.lastIndexOf(')');
  const fields = stat.slice(nameEnd + 2).split(' ');
  return {
    parent: Number(fields[1]),
    name: stat.slice(stat.indexOf('(') + 1, nameEnd),
    ticks: fields[19] ?? '',
    ended: fields[0] === 'Z' || fields[0] === 'X',
  };
}
