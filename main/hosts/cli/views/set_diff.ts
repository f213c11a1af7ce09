import type { Diff } from '../../../../shared/details';
import type { SetDiff } from '../../../../shared/sets';
import { count } from '../../../../shared/text';
import { findingSection } from '../layout-lines';
import { setHeading } from '../record-lines';
import { type Block, paragraph, section, type Tone, toned } from '../view';

const LINE_TONES: Record<string, Tone> = { '+': 'good', '-': 'bad', '@': 'accent', d: 'strong' };

function diffSection(title: string, diff: Diff | null | undefined): Block[] {
  if (!diff) return diff === null ? section(title, [toned('warn', '? unknown')]) : [];
  const lines = diff.files.flatMap(({ path, patch, omitted }): Block[] =>
    patch === undefined
      ? [toned('quiet', `${path}: ${omitted === 'binary' ? 'binary' : 'too large to show'}`)]
      : paragraph(patch).map((line) => (LINE_TONES[line[0]!] ? toned(LINE_TONES[line[0]!]!, line) : line)),
  );
  return section(title, diff.more_files ? [...lines, `and ${count(diff.more_files, 'more file')}`] : lines);
}

export function view(set: SetDiff): Block[] {
  const changes = set.members.flatMap(({ alias, diff }) => [
    ...diffSection(`${alias}: committed`, diff && diff.committed),
    ...diffSection(`${alias}: uncommitted`, diff?.uncommitted),
  ]);
  return [
    ...setHeading(set),
    ...(changes.length > 0 ? changes : ['No member has changes.']),
    ...findingSection(set.findings),
  ];
}
