import type { StatusDocument } from '../../../shared/status';
import { linesOf, mergeAll, withScratchGit } from './git';

/**
 * Checks the `reverted` and `partial` verdicts with plain git. A fault is a claim that no merge bears out. A doubt is a
 * hint that we did not follow: a revert's message, or an equal patch-id. Neither of those is a proof.
 */
export function checkFates(repo: string, { rows, trunk: { branch } }: StatusDocument) {
  return withScratchGit(repo, (git) => {
    const trunk = `refs/heads/${branch}`;
    const [faults, doubts] = [[] as string[], [] as string[]];
    const treeOf = (commit: string) => git(['rev-parse', `${commit}^{tree}`]);
    const childOf = (base: string, commit: string) =>
      git(['commit-tree', '-m', 'Side', '-p', base, `${commit}^{tree}`]);
    const holds = (commit: string, base: string, tip: string) =>
      mergeAll(git, [[childOf(base, commit), childOf(base, tip)]])[0] === treeOf(commit);

    const reverted = rows.filter(({ verdicts }) => verdicts?.state === 'reverted');
    for (const { label, head, verdicts, contained_in } of reverted) {
      const base = git(['merge-base', head!, `${contained_in![0].commit}^`]);
      if (!holds(verdicts!.reverted_by!, head!, base))
        faults.push(`${label}: ${verdicts!.reverted_by} does not undo it`);
      if (holds(trunk, base, head!)) faults.push(`${label}: the trunk has it again`);
    }
    const named = new Set(git(['log', '--format=%B', trunk]).match(/(?<=This reverts commit )\w+/g));
    for (const { label, head, verdicts, contained_in } of rows) {
      const proof = verdicts?.state === 'integrated' ? contained_in![0].commit : '';
      if (named.has(proof) && !holds(trunk, git(['merge-base', head!, `${proof}^`]), head!))
        doubts.push(`${label}: integrated, though a message says that ${proof} was reverted`);
    }

    const hasLanded = (commit: string) => {
      const paths = git(['diff-tree', '-r', '-z', '--name-only', `${commit}^`, commit])
        .split('\0')
        .slice(0, -1);
      const later = linesOf(
        git(['--literal-pathspecs', 'rev-list', '--reverse', '--full-history', `${commit}..${trunk}`, '--', ...paths]),
      );
      const together = (at: string) => mergeAll(git, [[at, commit]])[0] === treeOf(at);
      return later.some((at) => together(at) || holds(at, `${commit}^`, commit));
    };
    const partial = rows.filter(({ verdicts }) => verdicts?.state === 'partial');
    for (const { label, verdicts } of partial) {
      const { commit } = verdicts!.unpicked.findLast(({ applied }) => applied)!;
      if (!hasLanded(commit)) faults.push(`${label}: no commit of the trunk holds ${commit}`);
    }
    for (const { label, head } of rows.filter(({ verdicts }) => verdicts?.state === 'pending')) {
      const twins = linesOf(git(['cherry', trunk, head!])).flatMap((line) =>
        line.startsWith('- ') ? line.slice(2) : [],
      );
      const twin = twins.find((commit) => treeOf(commit) !== treeOf(`${commit}^`));
      if (twin) doubts.push(`${label}: pending, though the trunk has the patch-id of ${twin}`);
    }
    return { reverted: reverted.length, partial: partial.length, faults, doubts };
  });
}
