import type { NeedsYou } from '../../../../shared/agents';
import { count } from '../../../../shared/text';
import { type Block, paragraph, section, type Span, toned } from '../view';

const MARKS: Record<string, Span> = {
  waiting: toned('warn', '◐'),
  abandoned: toned('bad', '!'),
  conflict: toned('bad', '✕'),
  topology: toned('warn', '▲'),
  cleanup: toned('good', '✓'),
  expired: toned('quiet', '◷'),
};

/** Not a table: a command to copy must stay whole. */
function itemLines({ kind, repo, title, detail, command }: NeedsYou['urgent'][number]): Block[] {
  return [
    ['  ', MARKS[kind] ?? toned('quiet', '·'), ' ', toned('strong', repo.name), '  ', title],
    `    ${detail}`,
    kind === 'abandoned' &&
      '    This puts it on a rescue branch, pushed if there is a remote, untracked files included:',
    command !== undefined && ['    ', toned('accent', command)],
  ];
}

function unread({ repositories }: NeedsYou): Block[] {
  return repositories.flatMap(({ name, error, document }) =>
    (error ? [`${error.message} ${error.remedy}`] : (document?.findings ?? [])).flatMap((text) =>
      paragraph(`${name}: ${text}`, '  '),
    ),
  );
}

export function view(report: NeedsYou): Block[] {
  const { urgent, quiet, dismissed, repositories } = report;
  if (repositories.length === 0)
    return [['No repository is watched yet. Add one: ', toned('accent', 'agentwt repo add PATH')]];
  const read = count(repositories.filter(({ document }) => document).length, 'repository', 'repositories');
  return [
    toned('strong', urgent.length > 0 ? `Needs you: ${urgent.length} in ${read}` : `Nothing needs you in ${read}`),
    ...urgent.flatMap(itemLines),
    ...section('When you have a moment', quiet.flatMap(itemLines), 'quiet'),
    ...section('Could not be read', unread(report), 'warn'),
    ...(dismissed.length > 0 ? ['', toned('quiet', `${count(dismissed.length, 'item')} dismissed`)] : []),
  ];
}

export function exitCode({ repositories }: NeedsYou): number {
  return repositories.some(({ error }) => error) ? 1 : 0;
}
