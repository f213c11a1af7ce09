import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../shared/errors';
import type { Holder, OpenEpisode } from '../../shared/holders';
import { listFolder } from '../system/files';
import { MIB, readExcerpt, recordsFromEnd, textOf, timeOf } from './bounded-files';
import { readYamlIfPresent } from './yaml-files';

/** What a worktree's own records say is going on in it. */
export interface TaskState {
  /** The id of the active task. */
  task?: string;
  episodes: OpenEpisode[];
  holders: Holder[];
  findings: string[];
}

const ENDED_OUTCOMES = ['completed', 'partial', 'blocked', 'no_match', 'failed', 'handed_over'];
const LEDGER_TAIL = 8 * MIB;
// Writers append in order, give or take a few lines.
const LEDGER_LINES_COMPARED = 50;

export function taskFolderOf(worktree: string): string {
  return join(worktree, '.ai/local/state');
}

async function readTask(file: string, state: TaskState): Promise<void> {
  const record = await readYamlIfPresent(file);
  if (!record && !existsSync(file)) return;
  const outcome = textOf(record?.outcome)?.toLowerCase();
  if (!record || !outcome) throw new Error('it has no outcome');
  if (ENDED_OUTCOMES.includes(outcome)) return;
  if (outcome !== 'active') throw new Error(`its outcome ${JSON.stringify(outcome)} is not a known one`);
  state.task = textOf(record.id) ?? 'unnamed';
  const since = timeOf(record.started_at);
  state.holders.push({ agent: 'task', kind: 'task', status: 'running', blocks: false, name: state.task, since });
}

function lastSignOfLife(id: string, startedAt: unknown, ledger: Buffer): string | undefined {
  const signs = [timeOf(startedAt)];
  for (const { session, ts } of recordsFromEnd(ledger, id)) {
    if (session === id && signs.push(timeOf(ts)) > LEDGER_LINES_COMPARED) break;
  }
  return signs.filter(Boolean).sort().at(-1);
}

async function readEpisode(file: string, ledger: Buffer, silentBefore: number, state: TaskState): Promise<void> {
  const record = await readYamlIfPresent(file);
  const id = textOf(record?.session_id);
  if (!id || !/^\w[\w.-]*$/.test(id)) return;
  const last = lastSignOfLife(id, record!.started_at, ledger);
  const stranded = last === undefined ? undefined : Date.parse(last) < silentBefore;
  state.episodes.push({ id, last_sign_of_life: last, stranded });
  if (stranded !== false) return;
  const since = timeOf(record!.started_at);
  state.holders.push({ agent: 'episode', kind: 'task', status: 'running', blocks: false, name: id, since });
}

/** An episode whose last sign of life is before `silentBefore` is stranded. Absent where the worktree keeps no records. */
export async function readTaskState(worktree: string, silentBefore: number): Promise<TaskState | undefined> {
  const folder = taskFolderOf(worktree);
  if (!existsSync(folder)) return undefined;
  const state: TaskState = { episodes: [], holders: [], findings: [] };
  const attempt = async (name: string, read: (path: string) => Promise<void>): Promise<boolean> => {
    try {
      await read(join(folder, name));
      return true;
    } catch (error) {
      state.findings.push(`Cannot read ${join(folder, name)}: ${messageOf(error).split('\n', 1)[0]}`);
      return false;
    }
  };

  if (!(await attempt('current.yaml', (file) => readTask(file, state)))) {
    const note = 'its record cannot be read, so it may be active';
    state.holders.push({ agent: 'task', kind: 'task', status: 'unknown', blocks: false, name: 'current.yaml', note });
  }
  await attempt('sessions-open', async (open) => {
    const names = listFolder(open).filter((name) => name.endsWith('.yaml'));
    if (names.length === 0) return;
    const ledger = readExcerpt(join(folder, 'ledger.jsonl'), 'tail', LEDGER_TAIL)?.bytes ?? Buffer.alloc(0);
    for (const name of names.sort()) {
      await attempt(join('sessions-open', name), (file) => readEpisode(file, ledger, silentBefore, state));
    }
  });
  return state;
}
