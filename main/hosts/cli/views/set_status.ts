import type { SetStatus } from '../../../../shared/sets';
import { findingSection } from '../layout-lines';
import { setHeading } from '../record-lines';
import { type Block, toned } from '../view';
import { agentCell, countsCell, editsCell, verdictCell } from './status';

export function view(set: SetStatus): Block[] {
  return [
    ...setHeading(set),
    '',
    {
      columns: ['Member', 'Branch', 'Agent', 'Verdict', '↑↓', 'Edits'].map((title) => ({ title })),
      rows: set.members.map(({ alias, branch, row }) =>
        row
          ? [alias, row.label, agentCell(row), verdictCell(row), countsCell(row), editsCell(row)]
          : [alias, branch, undefined, toned('warn', '? unknown')],
      ),
    },
    ...findingSection(set.findings),
  ];
}
