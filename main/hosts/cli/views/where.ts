import { count } from '../../../../shared/text';
import type { WhereReport } from '../../../../shared/topology';
import { diagnosticSection, factTable, findingSection, worktreeFacts } from '../layout-lines';
import { type Block, joined, toned } from '../view';

export function view({ repository, trunk, worktree, canonical, repository_errors, findings }: WhereReport): Block[] {
  const away = canonical === false ? 'not where it belongs' : 'unknown where it belongs';
  const placed = canonical ? toned('good', 'where it belongs') : toned('warn', away);
  const errors = [`The layout has ${count(repository_errors, 'error')}: `, toned('accent', 'agentwt topology')];
  return [
    joined([toned('strong', worktree.label), repository.name, placed]),
    factTable({
      ...worktreeFacts(worktree),
      'Belongs at': !canonical && worktree.expected_path,
      Trunk: trunk.branch ?? toned('warn', 'unknown'),
    }),
    ...diagnosticSection(worktree.diagnostics),
    ...(repository_errors > 0 ? ['', errors] : []),
    ...findingSection(findings),
  ];
}
