import type { BytePath } from '../git/paths';
import { ABSENT, isFolder, type PathChange, type Version } from '../git/tree-diffs';
import type { Change, Item } from '../git/trees';
import { writesFile } from './plain-merge';
import type { Simulator, Tip } from './simulator';

/** An ordinary file that a row edits or adds. */
export interface Edit {
  base: Version;
  own: Item;
  /** Once the row is on the trunk. */
  landed: Item;
}

/** Where a row can meet others once it has landed on the trunk. */
export interface Footprint {
  /** The files that it changes, and the folders that it empties. */
  paths: BytePath[];
  edits: Map<BytePath, Edit>;
  added: BytePath[];
  /** The trunk has moved, deleted or already made some of what it touches, so its paths do not bound its reach. */
  unbounded: boolean;
  /** For such a row with one merge base: the files that the trunk has added since, which git may take for renames. */
  renameTargets?: Set<BytePath>;
}

function shapeOf(changes: PathChange[]): string {
  return changes
    .map(({ path, from, to }) => `${Number(from === ABSENT)}${Number(to === ABSENT)}${path}`)
    .sort()
    .join('\0');
}

function itemOf({ to, write }: Change): Item {
  return { version: to, write };
}

/** `landed` is `trunk` after `tip` has landed on it. */
export async function readFootprint(
  simulator: Simulator,
  { tip, bases, landed }: { tip: Tip; bases: Tip[]; landed: Tip },
  trunk: Tip,
): Promise<Footprint> {
  const [own, onTrunk] = await Promise.all([
    simulator.changesBetween(bases[0]!, tip),
    simulator.changesBetween(trunk, landed),
  ]);
  const [ownMarks, landedMarks] = [own.filter(({ to }) => !isFolder(to)), onTrunk.filter(({ to }) => !isFolder(to))];
  const landedFiles = new Map(landedMarks.filter(writesFile).map((change) => [change.path, itemOf(change)]));
  // A new file that lands with other content is a rename, into which the trunk's edits of the old one were merged.
  const isDecidedAlone = (change: Change): boolean => {
    const version = landedFiles.get(change.path)?.version;
    return writesFile(change) && (change.from === ABSENT ? version === change.to : version !== undefined);
  };
  // A folder that the trunk has deleted shows as changed in one and as new in the other.
  const revived = new Set(onTrunk.filter(({ from, to }) => from === ABSENT && isFolder(to)).map(({ path }) => path));
  const unbounded =
    bases.length > 1 ||
    shapeOf(ownMarks) !== shapeOf(landedMarks) ||
    own.some(({ path, from }) => from !== ABSENT && revived.has(path));
  const sinceFork = unbounded && bases.length === 1 ? await simulator.changesBetween(bases[0]!, trunk) : undefined;
  return {
    paths: [...new Set([...ownMarks, ...landedMarks].map(({ path }) => path))],
    edits: new Map(
      ownMarks
        .filter(isDecidedAlone)
        .map((change) => [
          change.path,
          { base: change.from, own: itemOf(change), landed: landedFiles.get(change.path)! },
        ]),
    ),
    added: landedMarks
      .filter(({ from }) => from === ABSENT)
      .map(({ path }) => path)
      .sort(),
    unbounded,
    renameTargets: sinceFork && new Set(sinceFork.filter(({ from }) => from === ABSENT).map(({ path }) => path)),
  };
}
