import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Holder } from '../../../shared/holders';
import type { Worktree } from '../../inventory/worktrees';
import { listFolder, lstatIfPresent } from '../../system/files';
import { codexHome } from '../agent-folders';
import { fieldsOf, lastRecord, MIB, readExcerpt, readOptionalRecord, textOf, timeOf } from '../bounded-files';
import { type KnownRollout, readRecentRollouts, RECENT_MS } from '../codex/recent-rollouts';
import { nameOf } from '../processes/bystanders';
import { type Agent, resumeCommand, type Scene, type Sighting } from '../scene';

const LOCKS = 'thread-writer-locks';

type Evidence = Pick<Holder, 'blocks' | 'pid' | 'note'>;

/** The process that has each thread loaded. Absent where this Codex keeps no locks, or we cannot see them. */
async function readWriters({ processes }: Scene): Promise<Map<string, number> | undefined> {
  const folder = join(codexHome(), LOCKS);
  if (!existsSync(folder)) return undefined;
  const paths = listFolder(folder).flatMap((name) => (/^[\da-z-]+\.lock$/.test(name) ? join(folder, name) : []));
  const lockers = paths.length > 0 ? await processes.lockers(paths) : new Map<string, number>();
  return lockers && new Map([...lockers].map(([path, pid]) => [path.slice(folder.length + 1, -'.lock'.length), pid]));
}

function readOwners(worktrees: Worktree[]): Map<string | undefined, Worktree> {
  return new Map(
    worktrees.flatMap((worktree): [string, Worktree][] => {
      const file = worktree.adminDir && join(worktree.adminDir, 'codex-thread.json');
      const owner = file && existsSync(file) && textOf(readOptionalRecord(file)?.ownerThreadId);
      return owner ? [[owner, worktree]] : [];
    }),
  );
}

/** By the owner file, then by the folder, then by a head commit that exactly one detached worktree has. */
function makeJoin(scene: Scene): (rollout: KnownRollout) => Worktree | undefined {
  let owners: ReturnType<typeof readOwners> | undefined;
  const byHead = new Map<string | undefined, Worktree | undefined>();
  for (const worktree of scene.worktrees) {
    if (!worktree.branch && worktree.head) byHead.set(worktree.head, byHead.has(worktree.head) ? undefined : worktree);
  }
  return ({ thread, root, cwd, commit }) => {
    owners ??= readOwners(scene.worktrees);
    return owners.get(thread) ?? scene.worktreeAt(cwd) ?? owners.get(root) ?? byHead.get(commit);
  };
}

function readTitles(threads: string[]): Map<string, string | undefined> {
  try {
    const tail = readExcerpt(join(codexHome(), 'session_index.jsonl'), 'tail', 4 * MIB)?.bytes ?? Buffer.alloc(0);
    return new Map(threads.map((id) => [id, textOf(lastRecord(tail, id, (line) => line.id === id)?.thread_name)]));
  } catch {
    // A thread holds its worktree with or without a title.
    return new Map();
  }
}

function codexProcessesIn({ processes, worktreeAt }: Scene): Map<Worktree | undefined, number> {
  const inside = [...(processes.folders ?? [])].flatMap(([pid, folder]): [Worktree, number][] => {
    const worktree = worktreeAt(folder);
    const facts = worktree && processes.facts(pid);
    return facts && /^codex\b/i.test(nameOf(facts)) ? [[worktree, pid]] : [];
  });
  return new Map(inside);
}

function evidenceOf(
  { thread, writtenAt, turnOpen }: KnownRollout,
  now: number,
  writers: Map<string, number> | undefined,
  codexInside: number | undefined,
): Evidence | undefined {
  const writer = writers?.get(thread);
  if (writer !== undefined) {
    if (turnOpen || codexInside !== undefined || now - writtenAt <= RECENT_MS) return { blocks: true, pid: writer };
    return { blocks: false, pid: writer, note: 'Codex keeps the thread loaded, but its window may be closed' };
  }
  // This Codex would hold a lock if it still had the thread.
  if (writers && turnOpen === false) return undefined;
  if (codexInside !== undefined) return { blocks: true, pid: codexInside };
  return { blocks: false, note: 'its rollout is recent, but no process is known to run it' };
}

/** Commands that a chat started. The file is optional, and often stale. */
function chatCommands({ processes, worktreeAt }: Scene): Sighting[] {
  const entries = Object.values(readOptionalRecord(join(codexHome(), 'process_manager/chat_processes.json')) ?? {});
  return entries.map(fieldsOf).flatMap(({ osPid, cwd, conversationId, chatTitle }): Sighting[] => {
    const facts = typeof osPid === 'number' ? processes.facts(osPid) : undefined;
    const worktree = facts && worktreeAt(textOf(cwd));
    // The entry has no start token, so only the folder tells its process from a later one with that pid.
    if (!worktree || worktree !== worktreeAt(processes.folders?.get(facts.pid))) return [];
    const chat = { name: textOf(chatTitle), session_id: textOf(conversationId), pid: facts.pid };
    return [{ worktree, holder: { agent: nameOf(facts), kind: 'process', status: 'running', blocks: false, ...chat } }];
  });
}

async function findThreads(scene: Scene, folder: string): Promise<Sighting[]> {
  const writers = await readWriters(scene);
  const worktreeOf = makeJoin(scene);
  const rollouts = await readRecentRollouts(scene, folder, new Set(writers?.keys()), (one) => !!worktreeOf(one));
  if (rollouts.length === 0) return [];
  // A reverted thread has several files, of which the newest speaks for it.
  const threads = new Map(rollouts.sort((a, b) => a.writtenAt - b.writtenAt).map((one) => [one.thread, one]));
  const titles = readTitles([...threads.keys()]);
  const running = codexProcessesIn(scene);
  const callingThread = process.env.CODEX_THREAD_ID;
  const command = process.env.CODEX_HOME ? ['env', `CODEX_HOME=${codexHome()}`, 'codex'] : ['codex'];

  return [...threads.values()].flatMap((rollout): Sighting[] => {
    const worktree = worktreeOf(rollout)!;
    const evidence = evidenceOf(rollout, scene.now, writers, running.get(worktree));
    if (!evidence) return [];
    const holder: Holder = {
      agent: 'codex',
      kind: 'agent',
      status: rollout.turnOpen === undefined ? 'running' : rollout.turnOpen ? 'busy' : 'idle',
      since: rollout.since ?? timeOf(rollout.turnOpen === false ? rollout.writtenAt : undefined),
      name: titles.get(rollout.thread),
      session_id: rollout.thread,
      entrypoint: rollout.originator,
      resume_command: resumeCommand(worktree.path, [...command, 'resume'], rollout.thread),
      // One server runs many threads, and tells each command which of them started it.
      caller: callingThread && callingThread !== rollout.thread ? false : undefined,
      ...evidence,
    };
    return [{ worktree, holder }];
  });
}

export const agent: Agent = {
  title: 'Codex',
  folders: () => [
    { path: join(codexHome(), 'sessions'), recursive: true },
    { path: join(codexHome(), LOCKS), recursive: false },
  ],
  async find(scene) {
    const folder = join(codexHome(), 'sessions');
    return [...(lstatIfPresent(folder) ? await findThreads(scene, folder) : []), ...chatCommands(scene)];
  },
};
