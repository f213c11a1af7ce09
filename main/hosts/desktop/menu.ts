import { Menu, type MenuItemConstructorOptions as Item } from 'electron';
import { acceleratorOf, commandList, type CommandName, type MenuName, MENUS } from '../../../shared/commands';

const SEPARATOR: Item = { type: 'separator' };
const MAC = process.platform === 'darwin';

const NATIVE_ITEMS: Partial<Record<MenuName, Item[]>> = {
  File: [SEPARATOR, { role: 'close' }, ...(MAC ? [] : [{ role: 'quit', accelerator: 'Ctrl+Q' } as const])],
  View: [
    SEPARATOR,
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'resetZoom' },
    SEPARATOR,
    { role: 'togglefullscreen' },
    { role: 'reload' },
  ],
};

export function setApplicationMenu(run: (command: CommandName) => void): void {
  const [file, ...others] = MENUS.map((menu): Item => {
    const items = commandList
      .filter(([, command]) => command.menu === menu)
      .map(([id, command]) => ({
        id,
        label: command.title,
        accelerator: acceleratorOf(command),
        click: () => run(id),
      }));
    return { label: menu, submenu: [...items, ...(NATIVE_ITEMS[menu] ?? [])] };
  });
  const common: Item[] = [file!, { role: 'editMenu' }, ...others];
  const template: Item[] = MAC
    ? [{ role: 'appMenu' }, ...common, { role: 'windowMenu' }]
    : [...common, { label: 'Help', submenu: [{ role: 'about' }] }];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
