import type { MenuItemConstructorOptions as Item } from 'electron';
import type { AttentionItem } from '../../../shared/attention';
import { count } from '../../../shared/text';
import type { AppEvent } from '../../../shared/transport';
import { escapeText } from '../cli/escape';
import type { Overview } from './overview';

export type Place = Omit<Extract<AppEvent, { type: 'show' }>, 'type'>;

const LONGEST_LABEL = 90;

export function placeOf({ repo, rows }: AttentionItem): Place {
  return { repo: repo.path, row: rows[0] };
}

export function headlineOf(urgent: number): string {
  return urgent === 0 ? 'Nothing needs you' : `${count(urgent, 'item needs', 'items need')} you`;
}

/** In a native menu, `&` marks a shortcut letter. */
function labelOf(text: string): string {
  const characters = [...escapeText(text)];
  const cut = characters.length > LONGEST_LABEL ? [...characters.slice(0, LONGEST_LABEL - 1), '…'] : characters;
  return cut.join('').replaceAll('&', '&&');
}

/** `open` without a place leaves the window where it is; an empty place is "Needs you". */
export function trayMenu(
  { repositories, urgent }: Pick<Overview, 'repositories' | 'urgent'>,
  open: (place?: Place) => void,
): Item[] {
  const repositoryItems = repositories.map(({ name, path, failed }): Item => {
    const own = urgent.filter(({ repo }) => repo.path === path);
    const jumps = own.map((item): Item => ({ label: labelOf(item.title), click: () => open(placeOf(item)) }));
    const note = failed ? 'cannot be read' : own.length;
    return {
      label: labelOf(note ? `${name} (${note})` : name),
      submenu: [...jumps, { label: 'Show its worktrees', click: () => open({ repo: path }) }],
    };
  });
  return [
    { label: 'Open Agentwt', click: () => open() },
    { label: headlineOf(urgent.length), click: () => open({}) },
    { type: 'separator' },
    ...repositoryItems,
    { type: 'separator' },
    { label: 'Quit', role: 'quit' },
  ];
}
