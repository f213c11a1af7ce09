import { AgentwtError } from '../../shared/errors';
import type { Row } from '../../shared/status';
import { type AuthoredCommit, findCommit } from '../git/ancestry';
import { readCommonDir } from '../git/common-dir';
import type { GitPlace } from '../git/run';
import { readInventory } from '../inventory/inventory';
import { resolveTarget } from '../inventory/targets';
import type { Work } from '../landing/recipe';
import { proposeLanding, readBothSides, workOf } from '../landing/single';
import { sourceOf } from '../landing/source';
import { readStatus } from '../status/read-status';
import type { Operation } from './operation';

/** In the order of their history, however they were named. */
async function findNamed(place: GitPlace, names: string[], work: Work, branch: string): Promise<AuthoredCommit[]> {
  const byOid = new Map(work.commits.map((commit) => [commit.oid, commit]));
  const oids = await Promise.all(names.map((name) => (byOid.has(name) ? name : findCommit(place, name))));
  for (const [i, oid] of oids.entries()) {
    const commit = byOid.get(oid ?? '');
    if (!commit) {
      const message = oid
        ? `${names[i]} is not a commit that ${work.label} has and ${branch} lacks.`
        : `There is no commit ${names[i]}.`;
      throw new AgentwtError('not_found', message, 'Run it with --dry-run and no commit to see what can be picked.');
    }
    if (commit.parents.length > 1) {
      throw new AgentwtError('merge_commit', `${names[i]} is a merge.`, 'Name the commits that it merged instead.');
    }
  }
  const named = new Set(oids);
  return work.commits.filter(({ oid }) => named.has(oid));
}

/** `applied` speaks of the landing branches, so for any other branch the picking itself finds what it has already. */
function findUnapplied({ label, verdicts }: Row, work: Work, ontoTrunk: boolean): AuthoredCommit[] {
  if (!verdicts || verdicts.state === 'base') {
    const cause = verdicts ? 'is a landing branch' : 'could not be judged';
    throw new AgentwtError(
      'commits_unknown',
      `${label} ${cause}, so its own commits are unknown.`,
      'Name the commits.',
    );
  }
  const wanted = new Set(
    verdicts.unpicked.filter(({ applied }) => !(ontoTrunk && applied)).map(({ commit }) => commit),
  );
  return work.commits.filter(({ oid }) => wanted.has(oid));
}

export function cherryPickOperation(folder: string, name: string, names: string[], into?: string): Operation {
  return {
    name: 'cherry-pick',
    locks: async () => [await readCommonDir(folder)],
    async plan({ signal }) {
      const { id } = resolveTarget(await readInventory(folder, signal), name, folder);
      const { inventory, settings, document } = await readStatus(folder, { only: [id], order: false, signal });
      const target = resolveTarget(inventory, id, folder);
      const { scene, branch, ...source } = await readBothSides(inventory, target, into, settings);
      const whole = await workOf(scene, 'pick', sourceOf(target));
      const row = document.rows.find((own) => own.id === id)!;
      const commits =
        names.length > 0
          ? await findNamed({ cwd: folder, signal }, names, whole, branch)
          : findUnapplied(row, whole, branch === inventory.trunk.branch);
      return proposeLanding(scene, {
        title: `Cherry-pick from ${target.label} onto ${branch}`,
        subject: target,
        work: { ...whole, commits },
        ...source,
      });
    },
  };
}
