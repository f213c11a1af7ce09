import type { LineRange } from '../../shared/agents';
import { type BytePath, displayPath } from './paths';
import { type GitPlace, readGit, recordsOf } from './run';

/** The lines of a file that differ in `to`. A deletion has the line before it. A binary or huge file has none. */
export async function readChangedLines(
  place: GitPlace,
  path: BytePath,
  from: string,
  to: string,
): Promise<LineRange[]> {
  const args = ['diff-tree', '--patch', '--unified=0', '--no-renames', from, to, '--', displayPath(path)];
  const patch = await readGit({ ...place, overrides: ['core.bigFileThreshold=4m'] }, args);
  return recordsOf(patch, '\n', 'latin1').flatMap((line) => {
    const [, first, length = '1'] = /^@@ -\S+ \+(\d+)(?:,(\d+))? @@/.exec(line) ?? [];
    const start = Math.max(1, Number(first));
    return first ? [{ start, end: start + Math.max(0, Number(length) - 1) }] : [];
  });
}
