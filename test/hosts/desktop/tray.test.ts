import { expect, test } from 'vitest';
import { autostartEntry } from '../../../main/hosts/desktop/autostart-entry';
import { trayMenu } from '../../../main/hosts/desktop/tray-menu';
import { drawTrayPicture } from '../../../main/hosts/desktop/tray-picture';

test('each repository has a menu that jumps to its items, and names stay text', () => {
  const shop = { name: 'shop', path: '/shop', failed: false };
  const urgent = [{ repo: shop, rows: ['/shop-wt/r&d'], title: 'Claude waits in r&d\nQuit' }];
  const opened = [];
  const menu = trayMenu({ repositories: [shop, { name: 'api', path: '/api', failed: true }], urgent }, (place) =>
    opened.push(place),
  );
  expect(menu.flatMap(({ label }) => label ?? [])).toEqual([
    'Open Agentwt',
    '1 item needs you',
    'shop (1)',
    'api (cannot be read)',
    'Quit',
  ]);

  const { submenu } = menu.find(({ label }) => label === 'shop (1)');
  expect(submenu[0].label).toMatch(/^Claude waits in r&&d.+Quit$/);
  for (const { click } of submenu) click();
  expect(opened).toEqual([{ repo: '/shop', row: '/shop-wt/r&d' }, { repo: '/shop' }]);
  menu.find(({ label }) => label === 'api (cannot be read)').click();
  expect(opened.at(-1)).toEqual({ repo: '/api' });
});

test('each count has a picture of its own', () => {
  const counts = [...Array(13).keys(), 21, 99, 120];
  expect(new Set(counts.map((count) => drawTrayPicture(count, 22).toString('base64'))).size).toBe(counts.length);
});

test('the autostart entry keeps a path one word', () => {
  expect(autostartEntry(['/my apps/100% $"x"'])).toContain(String.raw`Exec="/my apps/100%% \\$\\"x\\""`);
});
