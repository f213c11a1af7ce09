import type { Threshold, UncommittedReport, UncommittedWorktree } from '../../../../shared/holders';
import { count } from '../../../../shared/text';
import { editsLine, findingSection } from '../layout-lines';
import { type Block, joined, section, type Tone, toned } from '../view';

const TONES: Record<UncommittedWorktree['standing'], Tone> = { abandoned: 'bad', recent: 'warn', held: 'good' };
const SOURCES: Record<Threshold['source'], string> = {
  older_than: '--older-than',
  'session.stranded_after': "the repository's policy",
  settings: 'the setting stranded_after',
};

export function view({ worktrees, tallies, threshold, findings }: UncommittedReport): Block[] {
  const measured = count(tallies.measured, 'linked worktree');
  if (worktrees.length === 0) return [`No uncommitted work in ${measured}.`, ...findingSection(findings)];
  const standings = (['abandoned', 'recent', 'held'] as const).filter((standing) => tallies[standing] > 0);
  const rescues = worktrees
    .filter(({ standing }) => standing === 'abandoned')
    .flatMap(({ label, remedy }) => ['', toned('strong', `# ${label}`), toned('quiet', remedy)]);
  return [
    joined([
      toned('strong', `Uncommitted work in ${tallies.uncommitted} of ${measured}`),
      ...standings.map((standing) => toned(TONES[standing], `${tallies[standing]} ${standing}`)),
    ]),
    toned('quiet', `Work that nothing holds is abandoned after ${threshold.declared} (${SOURCES[threshold.source]}).`),
    '',
    {
      columns: [
        { title: 'Worktree', cut: 'end' },
        { title: 'Standing' },
        { title: 'Age', align: 'right' },
        { title: 'Edits', cut: 'end' },
        { title: 'Held by', cut: 'end' },
      ],
      rows: worktrees.map(({ label, standing, age, work, held_by }) => [
        label,
        toned(TONES[standing], standing),
        age ?? toned('warn', '?'),
        editsLine(work),
        held_by.join(', '),
      ]),
    },
    ...section('To put abandoned work on a rescue branch, pushed if there is a remote, paste its command:', rescues),
    ...findingSection(findings),
  ];
}
