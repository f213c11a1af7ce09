import {
  type Fields,
  fieldsOf,
  firstRecord,
  KIB,
  lastRecord,
  MIB,
  parseRecord,
  readExcerpt,
  textOf,
  timeOf,
} from '../bounded-files';

/** All that is kept of a rollout. It holds no conversation text. */
export interface Rollout {
  /** For a subagent, the thread that it works for. */
  root?: string;
  cwd?: string;
  commit?: string;
  originator?: string;
  /** Absent when the tail does not say. */
  turnOpen?: boolean;
  /** When the turn opened or closed. */
  since?: string;
}

// The short read answers for nearly every file.
const SHORT_READ = 128 * KIB;
const LAST_LINE_READ = 64 * KIB;
const READ_SIZES = [SHORT_READ, 4 * MIB];
const TURN_EVENT = /^(?:(?:task|turn)_(started|complete)|turn_aborted)$/;

function readMeta(path: string): Fields {
  for (const size of READ_SIZES) {
    const head = readExcerpt(path, 'head', size);
    const record = head && firstRecord(head.bytes);
    if (record?.type === 'session_meta') return fieldsOf(record.payload);
    if (!head || head.whole || head.bytes.includes('\n')) break;
  }
  return {};
}

function turnEventOf({ type, payload }: Fields): RegExpExecArray | null {
  return type === 'event_msg' ? TURN_EVENT.exec(String(fieldsOf(payload).type)) : null;
}

function readTurn(path: string, sizes: number[]): Pick<Rollout, 'cwd' | 'turnOpen' | 'since'> {
  let turn = {};
  for (const size of sizes) {
    const tail = readExcerpt(path, 'tail', size);
    if (!tail) break;
    const event = lastRecord(tail.bytes, '"event_msg"', (record) => turnEventOf(record) !== null);
    const context = lastRecord(tail.bytes, '"turn_context"', ({ type }) => type === 'turn_context');
    turn = {
      ...(context && { cwd: textOf(fieldsOf(context.payload).cwd) }),
      ...(tail.whole && { turnOpen: false }),
      ...(event && { turnOpen: turnEventOf(event)![1] === 'started', since: timeOf(event.timestamp) }),
    };
    if (tail.whole || (event && context)) break;
  }
  return turn;
}

/** The time on the last line, in epoch milliseconds. Absent while that line is half written, or when it is very long. */
export function readLastLineTime(path: string): number | undefined {
  const bytes = readExcerpt(path, 'tail', LAST_LINE_READ)?.bytes;
  if (!bytes) return undefined;
  const time = timeOf(parseRecord(bytes.subarray(bytes.lastIndexOf('\n', -2) + 1))?.timestamp);
  return time === undefined ? undefined : Date.parse(time);
}

/** Reads the first line and the tail. What a long turn has pushed out of the tail is kept from an `earlier` reading. */
export function readRollout(path: string, earlier?: Rollout, grownBy = 0): Rollout {
  // The other half of the short read covers a line that was half written then.
  const isCovered = earlier?.cwd && grownBy > 0 && grownBy <= SHORT_READ / 2;
  if (isCovered) return { ...earlier, ...readTurn(path, [SHORT_READ]) };
  const meta = readMeta(path);
  return {
    root: textOf(meta.session_id),
    cwd: (grownBy > 0 && earlier?.cwd) || textOf(meta.cwd),
    commit: textOf(fieldsOf(meta.git).commit_hash),
    originator: textOf(meta.originator),
    ...readTurn(path, READ_SIZES),
  };
}
