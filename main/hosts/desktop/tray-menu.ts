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
  // With its place as its id, two items look alike as JSON only when they do the same.
  const jump = (text: string, place: Place): Item => ({
    id: JSON.stringify(place),
    label: labelOf(text),
    click: () => open(place),
  });
  const repositoryItems = repositories.map(({ name, path, failed }): Item => {
    const own = urgent.filter(({ repo }) => repo.path === path);
    const note = failed ? 'cannot be read' : own.length;
    const label = note ? `${name} (${note})` : name;
    if (own.length === 0) return jump(label, { repo: path });
    const jumps = own.map((item) => jump(item.title, placeOf(item)));
    return { label: labelOf(label), submenu: [...jumps, jump('Show its worktrees', { repo: path })] };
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
