import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AgentwtError } from '../../shared/errors';
import type { CallContext } from '../procedures/handler';
import { dataPath } from '../system/data-folder';
import { errorCode, listFolder, makePrivateFolder, readTextIfPresent } from '../system/files';
import { processExists } from '../system/processes';

// A lock is a folder that holds one empty file named after its owner. Renaming a folder succeeds only onto an
// absent or empty one, and a dead owner is evicted by its own name, so two processes can never both get in.

export type Release = () => void;

const PATIENCE_MINUTES = 10;
const TAKEN = ['ENOTEMPTY', 'EEXIST', 'EPERM'];

/** Tells a process from a later one that was given its pid, where the system can. A zombie has none. */
function birthOf(pid: number): string | undefined {
  if (process.platform !== 'linux') return processExists(pid) ? '0' : undefined;
  try {
    const stat = readTextIfPresent(`/proc/${pid}/stat`);
    const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields?.[0] === 'Z' ? undefined : fields?.[19];
  } catch (error) {
    if (errorCode(error) === 'ESRCH') return undefined;
    throw error;
  }
}

function isAlive(owner: string): boolean {
  const [pid, birth] = owner.split('_');
  return Number(pid) > 0 && birthOf(Number(pid)) === birth;
}

function lockPath(name: string): string {
  return dataPath('locks', createHash('sha256').update(name).digest('hex').slice(0, 24));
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
function attempt(name: string, purpose: string): Release | string {
  const lock = lockPath(name);
  const self = [process.pid, birthOf(process.pid), purpose, randomUUID()].join('_');
  for (;;) {
    const [owner] = listFolder(lock);
    if (owner && isAlive(owner)) return owner;
    if (owner) evict(lock, owner);
    const draft = dataPath('locks', self);
    makePrivateFolder(dataPath('locks'));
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

async function waitFor(name: string, purpose: string, { signal, emit }: CallContext): Promise<Release> {
  let awaited = { owner: '', since: 0 };
  for (;;) {
    signal?.throwIfAborted();
    const owner = attempt(name, purpose);
    if (typeof owner !== 'string') return owner;
    const [pid, , work] = owner.split('_');
    const holder = `${work} (process ${pid}) in ${name}`;
    if (owner !== awaited.owner) {
      awaited = { owner, since: performance.now() };
      emit?.({ type: 'progress', message: `Waiting for ${holder}` });
    } else if (performance.now() - awaited.since > PATIENCE_MINUTES * 60_000) {
      throw new AgentwtError(
        'busy',
        `Waited ${PATIENCE_MINUTES} minutes for ${holder}.`,
        `Let it finish or cancel it. If that process is not Agentwt, delete ${lockPath(name)}`,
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
    for (const name of [...new Set(names)].sort())
      held.push(await waitFor(name, purpose.replace(/[\W_]/g, '-'), context));
    return releaseAll(held);
  } catch (error) {
    releaseAll(held)();
    throw error;
  }
}

/** Takes all the locks at once, or none. */
export function tryLocks(names: string[], purpose: string): Release | undefined {
  const wanted = [...new Set(names)].sort();
  const held: Release[] = [];
  try {
    for (const name of wanted) {
      const release = attempt(name, purpose);
      if (typeof release === 'string') return undefined;
      held.push(release);
    }
    return releaseAll(held);
  } finally {
    if (held.length < wanted.length) releaseAll(held)();
  }
}
