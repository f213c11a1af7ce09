import type { SetList } from '../../../../shared/sets';
import { findingSection } from '../layout-lines';
import { setHeading } from '../record-lines';
import { type Block, toned } from '../view';

export function view({ root, sets, findings }: SetList): Block[] {
  return [
    sets.length === 0 && [`No sets in ${root}. To make one: `, toned('accent', 'agentwt set create NAME')],
    ...sets.flatMap((set, i): Block[] => [
      i > 0 && '',
      ...setHeading(set),
      {
        columns: [{ title: '' }, { title: '' }],
        rows: set.members.map(({ alias, branch }) => [`  ${alias}`, toned('quiet', branch ?? 'detached')]),
      },
    ]),
    ...findingSection(findings),
  ];
}
