import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Holder } from '../../../shared/holders';
import { listFolder } from '../../system/files';
import { processExists } from '../../system/processes';
import { claudeProfiles, defaultClaudeProfile } from '../agent-folders';
import { type Fields, MIB, readExcerpt, readOptionalRecord, textOf, timeOf } from '../bounded-files';
import { parseClaudeLock } from '../claude-lock';
import type { ProcessTable } from '../processes/table';
import { type Agent, resumeCommand, type Scene, type Sighting } from '../scene';

/** `note` says why it could not be verified. */
type Life = { blocks: boolean; note?: string } | 'ended';

interface Entry {
  pid: number;
  profile: string;
  /** Absent when the file could not be read. */
  record?: Fields;
  life: Life;
}

const STATUSES = new Map<unknown, Holder['status']>([
  ['waiting', 'waiting'],
  ['busy', 'busy'],
  ['idle', 'idle'],
  ['shell', 'idle'],
]);
const FOREIGN = { blocks: false, note: 'it runs in a container or on another machine' };
const LARGEST_ACCOUNT_FILE = 16 * MIB;

/** The last good reading of each file, which stands in while Claude rewrites it. */
const remembered = new Map<string, Map<string, Fields>>();

function lifeOf(processes: ProcessTable, pid: number, token: string | undefined): Life {
  if (pid < 1 || !processExists(pid)) return 'ended';
  const matches = processes.startedAs(pid, token ?? '');
  if (matches === undefined) return { blocks: false, note: 'its pid exists, but may be that of another process' };
  return matches ? { blocks: true } : 'ended';
}

function readRegistry({ processes }: Scene, profile: string): Entry[] {
  const folder = join(profile, 'sessions');
  const [before, now] = [remembered.get(folder), new Map<string, Fields>()];
  remembered.set(folder, now);
  // The other names in this folder include secret keys.
  const names = listFolder(folder).filter((name) => /^\d{1,10}\.json$/.test(name));
  return names.map((name) => {
    const pid = Number.parseInt(name);
    const record = readOptionalRecord(join(folder, name)) ?? before?.get(name);
    if (record) now.set(name, record);
    const domain = textOf(record?.pidDomain);
    const token = String(record?.procStartFt ?? record?.procStart ?? '');
    const life = domain && !processes.sharesDomain(domain) ? FOREIGN : lifeOf(processes, pid, token);
    return { pid, profile, record, life };
  });
}

function isImplicit(profile: string): boolean {
  const { CLAUDE_CONFIG_DIR: configured } = process.env;
  return profile === defaultClaudeProfile() && (!configured || resolve(configured) !== profile);
}

/** Only the id is taken from the file, which is never parsed as a whole. */
function readAccountId(profile: string): string | undefined {
  const files = [join(profile, '.config.json'), join(isImplicit(profile) ? homedir() : profile, '.claude.json')];
  try {
    for (const file of files) {
      const bytes = readExcerpt(file, 'head', LARGEST_ACCOUNT_FILE)?.bytes;
      const start = bytes?.indexOf('"oauthAccount"') ?? -1;
      if (start >= 0) return /"accountUuid"\s*:\s*"([\w-]+)"/.exec(bytes!.toString('utf8', start, start + 8192))?.[1];
    }
  } catch {
    // A session holds its worktree whoever is logged in.
  }
  return undefined;
}

function claudeCommand(profile: string): string[] {
  if (!isImplicit(profile)) return ['env', `CLAUDE_CONFIG_DIR=${profile}`, 'claude'];
  return process.env.CLAUDE_CONFIG_DIR ? ['env', '-u', 'CLAUDE_CONFIG_DIR', 'claude'] : ['claude'];
}

function sightingsOf(scene: Scene, entry: Entry, accountOf: (profile: string) => string | undefined): Sighting[] {
  const { pid, profile, record = {}, life } = entry;
  if (life === 'ended') return [];
  const recorded = textOf(record.cwd);
  const actual = life === FOREIGN ? undefined : scene.processes.folders?.get(pid);
  if (!recorded && !actual) {
    scene.findings.push(`Cannot tell where the Claude session of ${join(profile, 'sessions', `${pid}.json`)} works.`);
  }
  // A session that has entered a worktree may still be on record in the folder that it started in.
  const folders = recorded ? [recorded, life.blocks ? actual : undefined] : [actual];
  const worktrees = new Set(folders.flatMap((folder) => scene.worktreeAt(folder) ?? []));
  if (worktrees.size === 0) return [];

  const stated = STATUSES.get(record.status) ?? (life.blocks ? 'running' : 'unknown');
  const status = life === FOREIGN ? 'unknown' : stated;
  const session = textOf(record.sessionId);
  return [...worktrees].map((worktree, i) => ({
    worktree,
    holder: {
      agent: 'claude',
      kind: 'agent',
      // It waits only once, however many worktrees it holds.
      status: i === 0 ? status : 'running',
      blocks: life.blocks,
      note: entry.record ? life.note : 'its session file cannot be read',
      waiting_for: i === 0 && status === 'waiting' ? textOf(record.waitingFor) : undefined,
      since: timeOf(record.statusUpdatedAt ?? record.updatedAt ?? record.startedAt),
      name: textOf(record.name),
      session_id: session,
      pid: life === FOREIGN ? undefined : pid,
      entrypoint: textOf(record.entrypoint),
      host_session_id: textOf(record.hostSessionId),
      profile,
      account_id: accountOf(profile),
      resume_command: resumeCommand(recorded ?? worktree.path, [...claudeCommand(profile), '--resume'], session),
    },
  }));
}

/** A lock names its owner even where the session is on record elsewhere, as a subagent's is. */
function lockOwners({ worktrees, processes }: Scene, entries: Entry[], sessions: Sighting[]): Sighting[] {
  return worktrees.flatMap((worktree): Sighting[] => {
    const lock = parseClaudeLock(worktree.locked);
    if (!lock || sessions.some((seen) => seen.worktree === worktree && seen.holder.pid === lock.pid)) return [];
    const isForeign = entries.some(({ pid, life }) => pid === lock.pid && life === FOREIGN);
    const life = isForeign ? FOREIGN : lifeOf(processes, lock.pid, lock.token);
    if (life === 'ended') return [];
    const status = life.blocks ? 'running' : 'unknown';
    return [{ worktree, holder: { agent: 'claude', kind: 'agent', status, name: lock.name, pid: lock.pid, ...life } }];
  });
}

export const agent: Agent = {
  title: 'Claude',
  folders: (settings) => claudeProfiles(settings).map((path) => ({ path: join(path, 'sessions'), recursive: false })),
  async find(scene) {
    const accounts = new Map<string, string | undefined>();
    const accountOf = (profile: string): string | undefined => {
      if (!accounts.has(profile)) accounts.set(profile, readAccountId(profile));
      return accounts.get(profile);
    };
    const entries = claudeProfiles(scene.settings).flatMap((profile) => {
      try {
        return readRegistry(scene, profile);
      } catch (error) {
        scene.blindTo(`the Claude sessions of ${profile}`, error);
        return [];
      }
    });
    const sessions = entries.flatMap((entry) => sightingsOf(scene, entry, accountOf));
    return [...sessions, ...lockOwners(scene, entries, sessions)];
  },
};
