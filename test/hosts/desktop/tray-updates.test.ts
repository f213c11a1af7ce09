import { afterEach, expect, test, vi } from 'vitest';
import { AttentionTray } from '../../../main/hosts/desktop/tray';

const menus = vi.hoisted(() => []);
vi.mock('electron', () => ({
  app: { setBadgeCount() {} },
  nativeImage: { createFromBitmap: () => ({ setTemplateImage() {} }) },
  Menu: { buildFromTemplate: (items) => ({ items }) },
  Tray: class {
    on() {}
    setImage() {}
    setToolTip() {}
    setContextMenu = (menu) => menus.push(menu);
  },
}));
afterEach(() => vi.useRealTimers());

const repositories = ['shop', 'api'].map((name) => ({ name, path: `/${name}`, failed: false }));
const overview = (...rows: string[]) => ({
  repositories,
  urgent: rows.map((row, i) => ({ repo: repositories[i], rows: [row], title: 'Claude waits' })),
});
const submenusOf = ({ items }) => items.flatMap(({ submenu }) => submenu ?? []);

test('a burst of changes replaces the menu once, and only the submenus that changed', () => {
  vi.useFakeTimers();
  const opened = [];
  const tray = new AttentionTray((place) => opened.push(place));
  for (const row of ['a', 'b', 'c', 'd']) {
    tray.update(overview('cart', row));
    vi.advanceTimersByTime(1000);
  }
  expect(menus).toHaveLength(1);
  vi.runAllTimers();
  tray.update(overview('cart', 'd'));
  vi.runAllTimers();

  expect(menus).toHaveLength(2);
  const [before, after] = menus.map(submenusOf);
  expect(after[0]).toBe(before[0]);
  after[1].items[0].click();
  expect(opened).toEqual([{ repo: '/api', row: 'd' }]);
});
