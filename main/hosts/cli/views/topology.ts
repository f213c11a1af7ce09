import { count } from '../../../../shared/text';
import type { RepositoryTopology, TrunkSource } from '../../../../shared/topology';
import { diagnosticSection, dirtyLine, factTable, findingSection, standingLine, upstreamLine } from '../layout-lines';
import { type Block, joined, section, toned } from '../view';

const TRUNK_SOURCES: Record<TrunkSource, string> = {
  remote_head: "the remote's default branch",
  default_branch_config: 'from init.defaultBranch',
  conventional_name: 'by its name',
  primary_checkout: 'because the primary checkout holds it',
  unknown: 'nothing names one',
};

export function view(topology: RepositoryTopology): Block[] {
  const { repository, container, trunk, worktrees, branches, tallies, diagnostics, findings } = topology;
  const loose = branches.filter(({ worktree }) => !worktree);
  const branchTable: Block = {
    columns: [{ title: 'Branch', cut: 'end' }, { title: 'Issue' }, { title: 'Upstream', cut: 'end' }, { title: '' }],
    rows: loose.map(({ name, issue, upstream, cleanup_eligible }) => [
      name,
      issue,
      upstreamLine(upstream),
      cleanup_eligible && toned('quiet', `in the history of ${trunk.branch}`),
    ]),
  };
  return [
    joined([
      toned('strong', repository.name),
      count(tallies.worktrees, 'worktree'),
      count(tallies.branches, 'branch', 'branches'),
      topology.valid ? toned('good', 'no errors') : toned('bad', count(tallies.errors, 'error')),
    ]),
    factTable({
      Trunk: joined([trunk.branch ?? toned('warn', 'unknown'), toned('quiet', TRUNK_SOURCES[trunk.source])]),
      Container: container?.path ?? toned('warn', 'unknown'),
    }),
    '',
    {
      columns: [
        { title: 'Worktree', cut: 'end' },
        { title: 'Standing' },
        { title: 'Edits', cut: 'end' },
        { title: 'Issue' },
        { title: 'Upstream', cut: 'end' },
        { title: 'Path', cut: 'start' },
      ],
      rows: worktrees.map((worktree) => [
        worktree.current ? toned('accent', `* ${worktree.label}`) : `  ${worktree.label}`,
        standingLine(worktree),
        dirtyLine(worktree),
        worktree.issue,
        upstreamLine(worktree.upstream),
        toned('quiet', worktree.path),
      ]),
    },
    ...section('Without a worktree', loose.length > 0 ? [branchTable] : []),
    ...diagnosticSection(diagnostics),
    ...findingSection(findings),
  ];
}
