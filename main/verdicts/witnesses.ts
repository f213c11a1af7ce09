import { ABSENT, isSubmodule, objectOf, type PathChange, type Version } from '../git/tree-diffs';
import type { Workbench } from '../history/workbench';
import { remembered } from '../system/batch';

/** Lines by which an edit can be recognised in a later version of its file. */
interface Witnesses {
  added: Buffer[];
  removed: Buffer[];
}

const WITNESSES_PER_FILE = 6;

function linesOf(content: Buffer | undefined): Set<string> | undefined {
  return content && new Set(content.toString('latin1').split('\n'));
}

/** Spread over the whole edit, so that a version with only a part of it is told apart. */
function onlyIn(lines: Set<string>, others: Set<string>): Buffer[] {
  const own = [...lines].filter((line) => line.trim() && !others.has(line));
  const step = Math.max(1, (own.length - 1) / (WITNESSES_PER_FILE - 1));
  return Array.from({ length: Math.min(own.length, WITNESSES_PER_FILE) }, (_, i) =>
    Buffer.from(own[Math.round(i * step)]!, 'latin1'),
  );
}

function hasLine(content: Buffer, line: Buffer): boolean {
  const endsLine = (at: number): boolean => at < 0 || at >= content.length || content[at] === 0x0a;
  for (let at = content.indexOf(line); at >= 0; at = content.indexOf(line, at + 1)) {
    if (endsLine(at - 1) && endsLine(at + line.length)) return true;
  }
  return false;
}

export function isEdit({ from, to }: PathChange): boolean {
  return from !== ABSENT && to !== ABSENT && !isSubmodule(from) && !isSubmodule(to);
}

/** Rules out versions of a file that cannot hold an edit, for far less than a merge costs. It never proves anything. */
export class EditFilter {
  private readonly witnesses = new Map<string, Promise<Witnesses | undefined>>();
  private readonly answers = new Map<string, Promise<boolean>>();

  constructor(private readonly bench: Workbench) {}

  async mayHold(edit: PathChange, version: Version): Promise<boolean> {
    if (version === edit.to || version === ABSENT || isSubmodule(version)) return true;
    return remembered(this.answers, edit.from + edit.to + version, async () => {
      const witnesses = await remembered(this.witnesses, edit.from + edit.to, () => this.readWitnesses(edit));
      if (!witnesses) return true;
      const { added, removed } = witnesses;
      return this.bench.inspectBlob(objectOf(version), (content) => {
        if (!content) return true;
        const isThere = (line: Buffer): boolean => hasLine(content, line);
        // Other work may have brought a removed line back elsewhere, so those count only when nothing else does.
        return added.length > 0 ? added.every(isThere) : !removed.every(isThere);
      });
    });
  }

  private async readWitnesses({ from, to }: PathChange): Promise<Witnesses | undefined> {
    const contents = await Promise.all(
      [from, to].map((version) => this.bench.inspectBlob(objectOf(version), (content) => content)),
    );
    const [before, after] = contents.map(linesOf);
    if (!before || !after) return undefined;
    const [added, removed] = [onlyIn(after, before), onlyIn(before, after)];
    return added.length + removed.length > 0 ? { added, removed } : undefined;
  }
}
