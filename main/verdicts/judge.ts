import type { Containment, Distance, Row, UnpickedCommit, Verdicts } from '../../shared/status';
import type { Ref } from '../git/refs';
import type { Commit } from '../history/graph';
import type { Line } from '../history/line';
import type { Workbench } from '../history/workbench';
import type { Target } from '../inventory/targets';
import type { CacheTable } from '../system/cache';
import type { History } from './history';
import { isRemoteCopy, ownWorkOf } from './origin';
import { howApplied, type Proof, proveHead, reasonFor } from './proofs';
import { type Change, Search } from './search';

export type Position = Pick<Row, 'subject' | 'committed_at' | 'from' | 'counts'>;
export type Judgement = Pick<Row, 'verdicts' | 'merged_into' | 'contained_in'>;

interface ProofIn extends Proof {
  target: Ref;
  line: Line;
}

const PERSONAL_TARGETS = 3;
const COMMITS_AT_ONCE = 6;
/** Of a longer branch, the older commits are listed with `applied` unknown. */
export const MOST_COMMITS_JUDGED = 500;

/** Judges the commits of rows. Call it for all rows at once, so that they share git's processes. */
export class Judge {
  private readonly search: Search;
  private readonly reasons: CacheTable<Containment['reason']>;

  constructor(
    private readonly history: History,
    private readonly bench: Workbench,
  ) {
    this.search = new Search(bench, history.graph, history.graph.get(history.trunk.head));
    this.reasons = bench.cache.table('reasons');
  }

  position(target: Target, head: Commit, isBase: boolean): Position {
    const from = isBase ? undefined : (this.history.originOf(target) ?? null);
    const distance = (ref: Ref): Distance | null => {
      const { own, bases, behind } = this.lineOf(ref).relate(head);
      return this.isCutOff(own, bases) ? null : { ahead: own.length, behind };
    };
    return {
      subject: head.subject,
      committed_at: new Date(head.committedAt * 1000).toJSON() ?? undefined,
      from: from && from.name,
      counts: { default: distance(this.history.trunk), from: from && distance(from) },
    };
  }

  async judge(target: Target, head: Commit): Promise<Judgement> {
    const { landing, graph } = this.history;
    const others = (refs: Ref[]): Ref[] =>
      refs.filter((ref) => ref.name !== target.branch && !isRemoteCopy(ref, target.branch));

    const ownWork = ownWorkOf(this.history.reflogOf(target), head, graph);
    const proofs = await this.prove(head, others(landing), ownWork);
    const verdicts = await this.decide(head, proofs, ownWork);
    if (target.worktree && proofs.length === 0) {
      const origin = this.history.originOf(target);
      const further = new Set([
        ...(origin ? [origin] : []),
        ...others(this.history.personal).slice(0, PERSONAL_TARGETS),
      ]);
      const found = await this.prove(
        head,
        others([...further]).filter((ref) => !landing.includes(ref)),
        ownWork,
      );
      proofs.push(...found.filter(({ revertedBy }) => !revertedBy));
    }
    return {
      verdicts,
      merged_into: proofs
        .filter(({ line }) => line.contains(head) && line.arrivalOf(head).parentOids.includes(head.oid, 1))
        .map((proof) => proof.target.name),
      contained_in: await Promise.all(proofs.map((proof) => this.containment(head, proof))),
    };
  }

  private lineOf({ head }: Ref): Line {
    return this.history.graph.line(this.history.graph.get(head));
  }

  /** In a shallow clone, the history that would connect a head to a line may be what is missing. */
  private isCutOff(own: Commit[], bases: Commit[]): boolean {
    return this.bench.repo.shallow && (bases.length === 0 || own.some(({ parentOids }) => parentOids.length === 0));
  }

  /** One target after the other: each search skips what the one before it has covered. */
  private async prove(head: Commit, targets: Ref[], ownWork: Change | undefined): Promise<ProofIn[]> {
    const proofs: ProofIn[] = [];
    for (const target of targets) {
      const line = this.lineOf(target);
      const proof = await proveHead(this.search, head, line, ownWork);
      if (proof) proofs.push({ ...proof, target, line });
    }
    return proofs;
  }

  private async containment(head: Commit, { target, line, commit }: ProofIn): Promise<Containment> {
    const key = `${head.oid} ${commit.oid} ${line.contains(head)}`;
    const reason = this.reasons.get(key) ?? (await reasonFor(this.search, head, line, commit));
    this.reasons.set(key, reason);
    return { target: target.name, reason, commit: commit.oid };
  }

  private async decide(head: Commit, proofs: ProofIn[], ownWork: Change | undefined): Promise<Verdicts> {
    if (!ownWork && proofs.some(({ commit }) => commit === head)) return { state: 'no_work', unpicked: [] };
    const { own, bases } = this.lineOf(this.history.trunk).relate(head);
    const commits = own.filter(({ parentOids }) => parentOids.length < 2);
    const unapplied = (): UnpickedCommit[] =>
      commits.map(({ oid, subject }) => ({ commit: oid, subject, applied: false }));

    // A revert stands unless a branch that has it has also landed the work again.
    const revert = proofs
      .flatMap(({ revertedBy }) => revertedBy ?? [])
      .find((commit) => !proofs.some(({ line, revertedBy }) => !revertedBy && line.contains(commit)));
    if (revert) return { state: 'reverted', unpicked: unapplied(), reverted_by: revert.oid };

    const changesNothing = ({ line }: ProofIn): boolean =>
      !line.contains(head) && line.relate(head).bases.some(({ tree }) => tree === head.tree);
    if (!proofs.every(changesNothing)) return { state: 'integrated', unpicked: [] };
    if (proofs.length === 0 && this.isCutOff(own, bases))
      throw new Error('the clone is too shallow to connect it to the trunk');
    if (proofs.length === 0 && bases.length === 0) return { state: 'orphan', unpicked: unapplied() };

    const unpicked = await this.judgeEach(commits);
    const someApplied = unpicked.some(({ applied }) => applied);
    if (proofs.length === 0) return { state: someApplied ? 'partial' : 'pending', unpicked };
    // It changes nothing either because it took its work back, or because it merged the trunk after that work landed.
    return someApplied ? { state: 'integrated', unpicked: [] } : { state: 'no_work', unpicked };
  }

  /** Newest first and a few at a time: one that landed with those before it settles them all. */
  private async judgeEach(commits: Commit[]): Promise<UnpickedCommit[]> {
    const lines = this.history.landing.map((ref) => this.lineOf(ref));
    const applied = new Map<Commit, boolean>();
    const judgeOne = async (commit: Commit): Promise<void> => {
      for (const line of lines) {
        const how = await howApplied(this.search, commit, line);
        if (!how) continue;
        for (const landed of [commit, ...(how === 'together' ? line.relate(commit).own : [])])
          applied.set(landed, true);
        return;
      }
      applied.set(commit, applied.get(commit) ?? false);
    };
    for (
      let open = commits.slice(-MOST_COMMITS_JUDGED);
      open.length > 0;
      open = open.filter((one) => !applied.has(one))
    ) {
      await Promise.all(open.slice(-COMMITS_AT_ONCE).map(judgeOne));
    }
    return commits.map((commit) => ({
      commit: commit.oid,
      subject: commit.subject,
      applied: applied.get(commit) ?? null,
    }));
  }
}
