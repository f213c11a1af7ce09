import type { InspectReport } from '../../../../shared/topology';
import { ownCommand } from '../../../topology/diagnostics';
import { diagnosticSection, factTable, findingSection, worktreeFacts } from '../layout-lines';
import { type Block, joined, toned } from '../view';

export function view(report: InspectReport): Block[] {
  const { branch, branch_exists, expected_path, worktree, canonical, diagnostics, findings } = report;
  const absent = branch_exists ? 'has no worktree' : 'does not exist yet';
  const placed = canonical ? toned('good', 'is where it belongs') : toned('warn', 'is not where it belongs');
  const isFree = !worktree && diagnostics.length === 0 && !report.destination_exists;
  return [
    joined([toned('strong', branch), worktree ? placed : absent], ' '),
    factTable({ 'Belongs at': !canonical && expected_path, ...(worktree && worktreeFacts(worktree)) }),
    ...(isFree ? ['', ['Nothing is in the way: ', toned('accent', ownCommand('create', branch))]] : []),
    ...diagnosticSection(diagnostics),
    ...findingSection(findings),
  ];
}
