import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { type ProcessStat, readProcessStat } from '../../system/processes';
import { parseStartDate, type ProcessFacts, type ProcessTable } from './table';

// Fixed by the kernel's interface, whatever its own clock rate.
const TICKS_PER_SECOND = 100;
const START_SLACK_MS = 2000;

/** A process may end, or be another user's, between any two reads. */
function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const textAt = (path: string): string | undefined => attempt(() => readFileSync(path, 'utf8'));
const linkAt = (path: string): string | undefined => attempt(() => readlinkSync(path));

type Stat = ProcessStat & ProcessFacts;

function readStat(pid: number): Stat | undefined {
  const stat = attempt(() => readProcessStat(pid));
  return stat && { ...stat, pid, command: textAt(`/proc/${pid}/cmdline`)?.replaceAll('\0', ' ').trim() ?? '' };
}

function startedAs(stat: Stat, token: string): boolean | undefined {
  if (/^\d+$/.test(token)) return stat.ticks === token;
  const date = parseStartDate(token);
  const boot = /^btime (\d+)/m.exec(textAt('/proc/stat') ?? '')?.[1];
  if (date === undefined || !boot) return undefined;
  return Math.abs((Number(boot) + Number(stat.ticks) / TICKS_PER_SECOND) * 1000 - date) <= START_SLACK_MS;
}

function sharesDomain(domain: string): boolean {
  const [, machine, namespace] = /^linux:([^:]*):(pid:\[\d+\])$/.exec(domain) ?? [];
  const ownMachine = textAt('/etc/machine-id')?.trim();
  return (
    namespace !== undefined && namespace === linkAt('/proc/self/ns/pid') && (!ownMachine || machine === ownMachine)
  );
}

/** Btrfs and overlays number their devices differently here than in `stat`, so the open file settles a match. */
function readLockers(paths: string[]): Map<string, number> | undefined {
  const listing = textAt('/proc/locks');
  if (listing === undefined) return undefined;
  const locks = [...listing.matchAll(/^\d+: \w+ +\w+ +\w+ +(\d+) \w+:\w+:(\d+) /gm)];
  const lockers = new Map<string, number>();
  for (const path of paths) {
    const file = attempt(() => statSync(path, { bigint: true }));
    const hasOpen = (pid: string): boolean =>
      attempt(() => readdirSync(`/proc/${pid}/fd`))?.some((descriptor) => {
        const open = attempt(() => statSync(`/proc/${pid}/fd/${descriptor}`, { bigint: true }));
        return open?.ino === file!.ino && open.dev === file!.dev;
      }) ?? true;
    const lock = locks.find(([, pid, inode]) => inode === String(file?.ino) && hasOpen(pid!));
    if (lock) lockers.set(path, Number(lock[1]));
  }
  return lockers;
}

export function readLinuxProcesses(): ProcessTable {
  const folders = new Map<number, string>();
  for (const name of readdirSync('/proc')) {
    const folder = /^\d+$/.test(name) && linkAt(`/proc/${name}/cwd`);
    if (folder) folders.set(Number(name), folder);
  }
  const stats = new Map<number, Stat | undefined>();
  const statOf = (pid: number): Stat | undefined => {
    if (!stats.has(pid)) stats.set(pid, readStat(pid));
    return stats.get(pid);
  };
  return {
    folders,
    facts: (pid) => (statOf(pid)?.ended ? undefined : statOf(pid)),
    startedAs(pid, token) {
      const stat = statOf(pid);
      return stat && !stat.ended && startedAs(stat, token);
    },
    sharesDomain,
    lockers: async (paths) => readLockers(paths),
    isPiped(writer, reader) {
      const output = linkAt(`/proc/${writer}/fd/1`);
      return output?.startsWith('pipe:') === true && output === linkAt(`/proc/${reader}/fd/0`);
    },
  };
}
