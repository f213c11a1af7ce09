import { remembered } from '../system/remembered';
import { type GitPlace, readGit, recordsOf } from './run';

export interface ReflogEntry {
  /** Where the ref pointed afterwards. */
  oid: string;
  message: string;
}

/** The reflogs of full ref names such as `refs/heads/x` or `worktrees/ID/HEAD`, oldest entry first. */
export async function readReflogs(place: GitPlace, refs: string[]): Promise<Map<string, ReflogEntry[]>> {
  const reflogs = new Map<string, ReflogEntry[]>();
  if (refs.length === 0) return reflogs;
  const args = [
    'log',
    '--walk-reflogs',
    '-z',
    '--no-notes',
    '--encoding=UTF-8',
    '--format=%H %gD %gs',
    '--ignore-missing',
    '--stdin',
  ];
  const records = recordsOf(await readGit(place, args, { input: refs.map((ref) => `${ref}\n`).join('') }));
  for (const record of records.reverse()) {
    const [, oid, ref, message] = /^(\w+) (.+?)@\{[^}]*\} (.*)$/s.exec(record) ?? [];
    if (oid && ref) remembered(reflogs, ref, () => []).push({ oid, message: message ?? '' });
  }
  return reflogs;
}
