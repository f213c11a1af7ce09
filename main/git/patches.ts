import type { Diff, FileDiff } from '../../shared/details';
import { type GitPlace, readGit, recordsOf } from './run';

const MOST_FILES = 3000;
const LARGEST_PATCH = 2 << 20;
const LARGEST_DIFF = 16 << 20;
const OPENING = 'diff --git ';

const DIFF = ['diff-tree', '-r', '--find-renames', '--ignore-submodules=none'];
// Git takes a larger file for binary, and does not load it to compare lines.
const OVERRIDES = ['core.bigFileThreshold=16m', 'core.quotePath=false', 'diff.suppressBlankEmpty=false'];
const STATUSES: Record<string, FileDiff['status']> = { A: 'added', D: 'deleted', R: 'renamed', T: 'type_changed' };

/** The output of `--raw --numstat -z`: first a record for each file, then the counts in the same order. */
function parseChangedFiles(records: string[]): FileDiff[] {
  const files: FileDiff[] = [];
  let at = 0;
  while (records[at]?.startsWith(':')) {
    const status = STATUSES[records[at++]!.split(' ')[4]?.[0] ?? ''] ?? 'modified';
    const old_path = status === 'renamed' ? records[at++] : undefined;
    files.push({ path: records[at++] ?? '', old_path, status, additions: 0, deletions: 0 });
  }
  for (const file of files) {
    const [additions, deletions] = (records[at] ?? '').split('\t');
    at += file.status === 'renamed' ? 3 : 1;
    if (additions === '-') file.omitted = 'binary';
    else Object.assign(file, { additions: Number(additions), deletions: Number(deletions) });
  }
  return files;
}

/** Takes patches as they stream by, and keeps only those within the limits. Text is one character for each byte. */
class PatchCollector {
  private index = -1;
  /** A change of type comes as two patches, a deletion and an addition. */
  private awaited = 0;
  private patch: string | undefined = '';
  private room = LARGEST_DIFF;
  private tail = '\n';
  private full = false;

  constructor(private readonly files: FileDiff[]) {}

  take(chunk: Buffer): void | 'stop' {
    if (this.full) return 'stop';
    const text = this.tail + chunk.toString('latin1');
    let from = 0;
    for (let at = text.indexOf(`\n${OPENING}`); at >= 0; at = text.indexOf(`\n${OPENING}`, from)) {
      this.append(text.slice(from, at + 1));
      from = at + 1;
      if (this.awaited-- > 0) continue;
      this.keep();
      this.full = ++this.index >= this.files.length || this.room <= 0;
      if (this.full) return 'stop';
      this.awaited = this.files[this.index]!.status === 'type_changed' ? 1 : 0;
    }
    // An opening may be split between two chunks.
    const settled = Math.max(from, text.length - OPENING.length);
    this.append(text.slice(from, settled));
    this.tail = text.slice(settled);
  }

  finish(): void {
    this.append(this.tail);
    if (!this.full) this.keep();
    for (const file of this.files) if (file.patch === undefined) file.omitted ??= 'too_large';
  }

  private append(text: string): void {
    if (this.patch === undefined) return;
    this.patch = this.patch.length + text.length > LARGEST_PATCH ? undefined : this.patch + text;
  }

  private keep(): void {
    const file = this.files[this.index];
    if (file && !file.omitted && this.patch !== undefined) {
      file.patch = Buffer.from(this.patch, 'latin1').toString();
      this.room -= this.patch.length;
    }
    this.patch = '';
  }
}

/** The changes between two commits or trees. No textconv filter or external diff runs. */
export async function readDiff(store: GitPlace, from: string, to: string): Promise<Diff> {
  const place = { ...store, overrides: [...(store.overrides ?? []), ...OVERRIDES] };
  const changed = parseChangedFiles(recordsOf(await readGit(place, [...DIFF, '--raw', '--numstat', '-z', from, to])));
  const files = changed.slice(0, MOST_FILES);
  if (files.length === 0) return { files };
  const collector = new PatchCollector(files);
  await readGit(place, [...DIFF, '--patch', from, to], { onOutput: (chunk) => collector.take(chunk) });
  collector.finish();
  return { files, ...(changed.length > files.length && { more_files: changed.length - files.length }) };
}
