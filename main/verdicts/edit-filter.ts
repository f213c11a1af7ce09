import { isEdit, objectOf, type PathChange, type Version } from '../git/tree-diffs';
import type { Workbench } from '../history/workbench';
import { remembered } from '../system/remembered';

/** A file as the hashes of its pairs of neighbouring lines. `undefined`: too large, or not at hand. */
type LinePairs = Int32Array | undefined;

/** The line pairs that an edit makes and those that it breaks. */
interface Traces {
  made: number[];
  broken: number[];
}

const MOST_PAIRS_HELD = 12 * 2 ** 20;
const MOST_TRACES = 48;

function linePairsOf(content: Buffer): Int32Array {
  const pairs: number[] = [];
  let previous = 0;
  let line = 1;
  for (let i = 0; i < content.length; i++) {
    const byte = content[i]!;
    if (byte !== 0x0a) line = ((line << 5) - line + byte) | 0;
    else {
      pairs.push(Math.imul(previous, 0x9e3779b1) ^ line);
      previous = line;
      line = 1;
    }
  }
  pairs.push(Math.imul(previous, 0x9e3779b1) ^ line);
  return new Int32Array(pairs);
}

/** A sample spread over the whole edit, so that a version with only a part of it is told apart. */
function onlyIn(pairs: Int32Array, others: Int32Array): number[] {
  let [start, end] = [0, 0];
  while (start < pairs.length && pairs[start] === others[start]) start++;
  while (start + end < pairs.length && pairs.at(-1 - end) === others.at(-1 - end)) end++;
  const own = new Set(pairs.subarray(start, pairs.length - end));
  for (let i = 0; i < others.length; i++) own.delete(others[i]!);
  const step = Math.ceil(own.size / MOST_TRACES);
  return [...own].filter((_, i) => i % step === 0);
}

/**
 * A pair that an edit makes lies in a hunk or at its edge, and git does not merge changes that touch, so a version
 * that holds the edit has them all. Broken pairs can return elsewhere, so they count only when there is nothing else.
 */
function mayHold(pairs: Int32Array, { made, broken }: Traces): boolean {
  if (made.length > 0) return made.every((pair) => pairs.includes(pair));
  return broken.filter((pair) => pairs.includes(pair)).length * 3 <= broken.length;
}

/** Rules out versions of a file that cannot hold an edit, for far less than a merge costs. It never proves anything. */
export class EditFilter {
  private readonly files = new Map<Version, Promise<LinePairs>>();
  private readonly traces = new Map<string, Promise<Traces | undefined>>();
  private pairsHeld = 0;

  constructor(private readonly bench: Workbench) {}

  async thatMayHold(edit: PathChange, versions: Set<Version>): Promise<Set<Version>> {
    const doubtful = [...versions].filter((version) => version !== edit.to && isEdit({ ...edit, to: version }));
    if (doubtful.length === 0) return versions;
    const [traces, files] = await Promise.all([
      remembered(this.traces, edit.from + edit.to, () => this.tracesOf(edit)),
      Promise.all(doubtful.map((version) => this.pairsOf(version))),
    ]);
    const possible = new Set(versions);
    for (const [i, pairs] of files.entries())
      if (traces && pairs && !mayHold(pairs, traces)) possible.delete(doubtful[i]!);
    return possible;
  }

  private async tracesOf({ from, to }: PathChange): Promise<Traces | undefined> {
    const [before, after] = await Promise.all([this.pairsOf(from), this.pairsOf(to)]);
    if (!before || !after) return undefined;
    const made = onlyIn(after, before);
    return { made, broken: made.length > 0 ? [] : onlyIn(before, after) };
  }

  private pairsOf(version: Version): Promise<LinePairs> {
    if (this.pairsHeld > MOST_PAIRS_HELD) {
      this.files.clear();
      this.pairsHeld = 0;
    }
    return remembered(this.files, version, async () => {
      const content = await this.bench.blobs.read(objectOf(version));
      const pairs = content && linePairsOf(content);
      this.pairsHeld += pairs?.length ?? 0;
      return pairs;
    });
  }
}
