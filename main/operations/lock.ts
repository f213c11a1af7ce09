import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AgentwtError } from '../../shared/errors';
import type { CallContext } from '../procedures/handler';
import { dataPath } from '../system/data-folder';
import { errorCode, listFolder, makePrivateFolder } from '../system/files';
import { processExists, readProcessStat } from '../system/processes';

// A lock is a folder that holds one empty file named after its owner. Renaming a folder succeeds only onto an
// absent or empty one, and a dead owner is evicted by its own name, so two processes can never both get in.

export type Release = () => void;

interface Lock {
  name: string;
  path: string;
  inRepository?: boolean;
}

const PATIENCE_MINUTES = 10;
const TAKEN = ['ENOTEMPTY', 'EEXIST', 'EPERM'];

/** Tells a process from a later one that was given its pid, where the system can. A zombie has none. */
function birthOf(pid: number): string | undefined {
  if (process.platform !== 'linux') return processExists(pid) ? '0' : undefined;
  const stat = readProcessStat(pid);
  return stat?.ended ? undefined : stat?.ticks;
}

function isAlive(owner: string): boolean {
  const [pid, birth] = owner.split('_');
  return Number(pid) > 0 && birthOf(Number(pid)) === birth;
}

/** The one in the git dir makes processes with different data folders take turns. */
function locksOf(names: string[]): Lock[] {
  return [...new Set(names)].sort().flatMap((name) => {
    const own = { name, path: dataPath('locks', createHash('sha256').update(name).digest('hex').slice(0, 24)) };
    return existsSync(join(name, 'objects')) && existsSync(join(name, 'HEAD'))
      ? [own, { name, path: join(name, 'agentwt-turn'), inRepository: true }]
      : own;
  });
}

function evict(lock: string, owner: string): void {
  rmSync(join(lock, owner), { force: true });
  try {
    rmdirSync(lock);
  } catch {
    // The next owner is in already.
  }
}

/** Takes the lock, or names the live owner that has it. */
function enter(lock: string, purpose: string): Release | string {
  const self = [process.pid, birthOf(process.pid), purpose, randomUUID()].join('_');
  for (;;) {
    const [owner] = listFolder(lock);
    if (owner && isAlive(owner)) return owner;
    if (owner) evict(lock, owner);
    const draft = `${lock}-${self}`;
    try {
      mkdirSync(draft);
      writeFileSync(join(draft, self), '');
      renameSync(draft, lock);
      return () => evict(lock, self);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      const code = errorCode(error) ?? '';
      if (!TAKEN.includes(code) || (code === 'EPERM' && process.platform !== 'win32')) throw error;
    }
  }
}

function attempt({ path, inRepository }: Lock, purpose: string): Release | string {
  if (!inRepository) makePrivateFolder(dirname(path));
  try {
    return enter(path, purpose);
  } catch (error) {
    // A repository that is full or read-only must not hold up a purge.
    if (inRepository) return () => {};
    throw error;
  }
}

async function waitFor(lock: Lock, purpose: string, { signal, emit }: CallContext): Promise<Release> {
  let awaited = { owner: '', since: 0 };
  for (;;) {
    signal?.throwIfAborted();
    const owner = attempt(lock, purpose);
    if (typeof owner !== 'string') return owner;
    const [pid, , work] = owner.split('_');
    const holder = `${work} (process ${pid}) in ${lock.name}`;
    if (owner !== awaited.owner) {
      awaited = { owner, since: performance.now() };
      emit?.({ type: 'progress', message: `Waiting for ${holder}` });
    } else if (performance.now() - awaited.since > PATIENCE_MINUTES * 60_000) {
      throw new AgentwtError(
        'busy',
        `Waited ${PATIENCE_MINUTES} minutes for ${holder}.`,
        `Let it finish or cancel it. If that process is not Agentwt, delete ${lock.path}`,
      );
    }
    await sleep(10 + Math.random() * 40);
  }
}

function releaseAll(releases: Release[]): Release {
  return () => releases.forEach((release) => release());
}

/** Waits its turn for each lock, in an order that is the same in every process. */
export async function takeLocks(names: string[], purpose: string, context: CallContext): Promise<Release> {
  const held: Release[] = [];
  try {
    for (const lock of locksOf(names)) held.push(await waitFor(lock, purpose.replace(/[\W_]/g, '-'), context));
    return releaseAll(held);
  } catch (error) {
    releaseAll(held)();
    throw error;
  }
}

/** Takes all the locks at once, or none. */
export function tryLocks(names: string[], purpose: string): Release | undefined {
  const wanted = locksOf(names);
  const held: Release[] = [];
  try {
    for (const lock of wanted) {
      const release = attempt(lock, purpose);
      if (typeof release === 'string') return undefined;
      held.push(release);
    }
    return releaseAll(held);
  } finally {
    if (held.length < wanted.length) releaseAll(held)();
  }
}
