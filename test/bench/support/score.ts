import type { StatusDocument } from '../../../shared/status';
import { type Git, linesOf, mergeAll, pullRequestNumber, withScratchGit } from './git';

interface Commit {
  oid: string;
  tree: string;
  parents: Commit[];
  depth: number;
  subject: string;
  /** What a rebase keeps: the author, the author's date and the subject. */
  identity: string;
}

interface Claim {
  branch: string;
  head: Commit;
  proof?: Commit;
}

const COMMITS_AFTER_LANDING = 30;

/** Every commit of a local branch, parents first. */
function readCommits(git: Git) {
  const commits = new Map<string, Commit>();
  const log = git(['log', '--branches', '--topo-order', '--reverse', '--format=%H%x00%T%x00%P%x00%ae %at%x00%s']);
  for (const line of linesOf(log)) {
    const [oid, tree, parentOids, author, subject] = line.split('\0');
    const parents = parentOids.split(' ').flatMap((parent) => commits.get(parent) ?? []);
    const depth = 1 + Math.max(0, ...parents.map((parent) => parent.depth));
    commits.set(oid, { oid, tree, parents, depth, subject, identity: `${author} ${subject}` });
  }
  return commits;
}

/** The commits reached from `start`, walking past only those that `through` accepts. */
function reach(start: Commit, through: (commit: Commit) => boolean) {
  const seen = new Set([start]);
  for (const commit of seen) if (through(commit)) for (const parent of commit.parents) seen.add(parent);
  return seen;
}

/** A proof is on the trunk, contains all that the head shares with the trunk, and gains nothing from the head. */
function provenAmong(git: Git, trunk: Set<Commit>, claims: Claim[]) {
  const wellPlaced = claims.filter(({ head, proof }) => {
    const shared = [...reach(head, (commit) => !trunk.has(commit))].filter((commit) => trunk.has(commit));
    if (!proof || !trunk.has(proof) || shared.length === 0) return false;
    const oldest = Math.min(...shared.map(({ depth }) => depth));
    const history = reach(proof, ({ depth }) => depth > oldest);
    return shared.every((commit) => history.has(commit));
  });
  const trees = mergeAll(
    git,
    wellPlaced.map(({ head, proof }) => [proof!.oid, head.oid]),
  );
  return new Set(wellPlaced.filter(({ proof }, i) => trees[i] === proof!.tree).map(({ branch }) => branch));
}

/**
 * Checks every proof in `document` with plain git, and compares the branches named `…pr/N` or `…pr-N` with what
 * really happened to those pull requests. One counts as merged when a trunk commit names its number, or has its
 * head's identity. A miss is provable when that commit, or one of the next 30, is a proof.
 */
export function scoreVerdicts(repo: string, document: StatusDocument) {
  return withScratchGit(repo, (git) => {
    const commits = readCommits(git);
    const trunkName = git(['symbolic-ref', '--short', 'HEAD']);
    const trunk = reach(commits.get(git(['rev-parse', 'HEAD']))!, () => true);
    const inOrder = [...commits.values()].filter((commit) => trunk.has(commit));
    const landedAt = new Map(
      inOrder.flatMap(({ identity, subject }, i) => [identity, pullRequestNumber(subject)].map((key) => [key, i])),
    );
    const listed = linesOf(git(['for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads']));
    const heads = new Map(listed.map((line) => line.split(' ')).map(([branch, oid]) => [branch, commits.get(oid)!]));

    const landing = (branch: string) => {
      const number = /\bpr[/-](\d+)$/.exec(branch)?.[1];
      return number === undefined ? undefined : (landedAt.get(number) ?? landedAt.get(heads.get(branch)!.identity));
    };
    const provenNearLanding = (branches: string[], span: number) => {
      const near = (branch: string) => inOrder.slice(landing(branch), landing(branch)! + span);
      return provenAmong(
        git,
        trunk,
        branches.flatMap((branch) => near(branch).map((proof) => ({ branch, head: heads.get(branch)!, proof }))),
      );
    };

    const claims = document.rows.flatMap(({ branch, contained_in, verdicts }): Claim[] => {
      const claimed = contained_in?.find(({ target }) => target === trunkName);
      if (!branch || !(claimed || verdicts?.state === 'integrated')) return [];
      return [{ branch, head: heads.get(branch)!, proof: commits.get(claimed?.commit ?? '') }];
    });
    const proven = provenAmong(git, trunk, claims);
    const merged = [...heads.keys()].filter((branch) => landing(branch) !== undefined);
    const missed = merged.filter((branch) => !proven.has(branch));
    const atLanding = provenNearLanding(missed, 1);
    const later = provenNearLanding(
      missed.filter((branch) => !atLanding.has(branch)),
      1 + COMMITS_AFTER_LANDING,
    );
    return {
      merged: merged.length,
      proven: merged.length - missed.length,
      falseProofs: claims.map(({ branch }) => branch).filter((branch) => !proven.has(branch)),
      provableMisses: [...atLanding, ...later],
    };
  });
}

export function describeScore({ merged, proven, falseProofs, provableMisses }: ReturnType<typeof scoreVerdicts>) {
  const share = merged > 0 ? ` (${((100 * proven) / merged).toFixed(1)}%)` : '';
  const listed = (what: string, branches: string[]) => [branches.length, what, ...branches.slice(0, 40)].join(' ');
  return `${proven} of ${merged} merged pull requests proven${share}, ${listed('false proofs', falseProofs)}, ${listed('provable misses', provableMisses)}`;
}
