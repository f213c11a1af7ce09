import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { lstatIfPresent } from '../system/files';
import { readFileValues, setFileValue } from './config-values';
import { GIT_FILE_PREFIX, readPathIn } from './git-dirs';

// `git worktree move` refuses submodules, and `git worktree repair` rewrites the `.git` file at every registered
// path, even another repository's. So the few paths that tie a folder to its git dir are rewritten here.

type Kind = 'git_file' | 'registration' | 'core.worktree' | 'core.hooksPath';

interface Written {
  file: string;
  /** Absent: the file does not exist. */
  value?: string;
}

export interface Pointer {
  kind: Kind;
  before: Written;
  after: Written;
}

const PREFIXES: Partial<Record<Kind, string>> = { git_file: GIT_FILE_PREFIX, registration: '' };

export async function readPointer(kind: Kind, file: string): Promise<string | undefined> {
  const prefix = PREFIXES[kind];
  if (prefix !== undefined) return readPathIn(file, prefix);
  const isMentioned = new RegExp(`${kind.slice('core.'.length)}\\s*=`, 'i').test(readPathIn(file) ?? '');
  return isMentioned ? (await readFileValues(file, kind)).at(-1) : undefined;
}

/** Without a value, it deletes the file. It is safe to repeat. */
export async function writePointer(kind: Kind, { file, value }: Written): Promise<void> {
  const draft = `${file}.agentwt-new`;
  if (lstatIfPresent(draft)) rmSync(draft);
  if ((await readPointer(kind, file)) === value) return;
  if (value === undefined) rmSync(file);
  else if (PREFIXES[kind] === undefined) await setFileValue(file, kind, value);
  else {
    writeFileSync(draft, `${PREFIXES[kind]}${value}\n`);
    renameSync(draft, file);
  }
}

/** Gives each pointer its value from before or after the move. */
export async function writePointers(pointers: Pointer[], side: 'before' | 'after'): Promise<void> {
  for (const pointer of pointers) await writePointer(pointer.kind, pointer[side]);
}
