import type { Settings } from '../../shared/settings';
import type { ReflogEntry } from '../git/reflogs';
import { LOCAL_PREFIX, type Ref } from '../git/refs';
import { type Commit, type Graph, reaches } from '../history/graph';
import type { Inventory } from '../inventory/inventory';
import { isAgentBranch } from './landing-branches';
import type { Change } from './search';

/** What one reflog says about where its work began. */
export interface Beginning {
  commit: string;
  /** What it was created from, as the user spelled it. */
  named?: string;
}

const MAKES_A_COMMIT =
  /^(commit|cherry-pick(?!: fast-forward)|revert|am)\b|^[^:]*\((pick|reword|edit|squash|fixup|continue)\):|^(merge|pull)\b.*: Merge made by/s;

/** A detached HEAD began at the last checkout that moved it; a branch at its first entry. */
export function beginningOf(reflog: ReflogEntry[]): Beginning | undefined {
  const entry =
    reflog.findLast(({ message }) => /^checkout: moving from [^ ]+ to (?!HEAD$)/.test(message)) ?? reflog[0];
  const named = /^(?:branch: Created from|checkout: moving from [^ ]+ to) (.+)$/s.exec(entry?.message ?? '')?.[1];
  return entry && { commit: entry.oid, named };
}

/** The newest run of commits that the reflog shows were made here, and that the head still has. */
export function ownWorkOf(reflog: ReflogEntry[], head: Commit, graph: Graph): Change | undefined {
  // Maps each commit that was made to the one that its work started from.
  const made = new Map<Commit, Commit | undefined>();
  for (const { oid, message } of reflog) {
    const commit = graph.find(oid);
    const onto = /\(finish\): [^ ]+ onto (\w+)$/.exec(message)?.[1];
    if (!commit || onto === oid) continue;
    if (onto) made.set(commit, graph.find(onto));
    else if (MAKES_A_COMMIT.test(message)) made.set(commit, graph.firstParent(commit));
  }
  const tip = [...made.keys()].sort((a, b) => b.rank - a.rank).find((commit) => reaches(head, commit));
  let base = tip;
  while (base && made.has(base)) {
    const earlier = made.get(base);
    base = earlier && earlier.rank < base.rank ? earlier : undefined;
  }
  return tip && { bases: base ? [base] : [], tip };
}

export function isRemoteCopy(ref: Ref, branch: string | undefined): boolean {
  return !ref.ref.startsWith(LOCAL_PREFIX) && ref.name.slice(ref.name.indexOf('/') + 1) === branch;
}

/** Works out the branch that each row was started from. */
export class Origins {
  constructor(
    private readonly inventory: Inventory,
    private readonly settings: Settings,
    private readonly graph: Graph,
    private readonly landing: Ref[],
    private readonly beginnings: Map<string, Beginning>,
  ) {}

  /** `reflogRef` is the ref whose reflog tells the row's story. */
  of(reflogRef: string): Ref | undefined {
    const visited = new Set([reflogRef]);
    for (let ref = reflogRef; ;) {
      const parent = this.parentOf(ref, visited);
      if (!parent || this.landing.includes(parent) || !isAgentBranch(parent.name, this.settings)) return parent;
      ref = parent.ref;
      visited.add(ref);
    }
  }

  private parentOf(ref: string, visited: Set<string>): Ref | undefined {
    const beginning = this.beginnings.get(ref);
    if (!beginning) return undefined;
    const isOther = (other: Ref): boolean =>
      !visited.has(other.ref) && !isRemoteCopy(other, this.inventory.refs.get(ref)?.name);
    const named = refNamed(this.inventory, beginning.named);
    if (named && isOther(named)) return named;

    const commit = this.graph.find(beginning.commit);
    if (!commit) return undefined;
    const tipOf = (branch: Ref): Commit | undefined => this.graph.find(branch.head);
    const landing = this.landing.find((branch) => tipOf(branch) && this.graph.line(tipOf(branch)!).contains(commit));
    if (landing) return landing;

    // Of the branches that have the commit, the one that began earliest made it; the others are its siblings.
    const beganAt = (branch: Ref): number => this.graph.find(this.beginnings.get(branch.ref)?.commit)?.rank ?? -1;
    return this.inventory.branches
      .filter(
        (branch) =>
          isOther(branch) && beganAt(branch) <= commit.rank && tipOf(branch) && reaches(tipOf(branch)!, commit),
      )
      .sort((a, b) => beganAt(a) - beganAt(b))[0];
  }
}

export function refNamed({ refs }: Inventory, name: string | undefined): Ref | undefined {
  const ref = ['', LOCAL_PREFIX, 'refs/remotes/', 'refs/']
    .map((prefix) => name && refs.get(prefix + name))
    .find(Boolean);
  return ref ? (refs.get(ref.pointsAt ?? '') ?? ref) : undefined;
}
