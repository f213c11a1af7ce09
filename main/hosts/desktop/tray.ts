import { app, Menu, nativeImage, type NativeImage, Tray } from 'electron';
import type { Overview } from './overview';
import { headlineOf, type Place, trayMenu } from './tray-menu';
import { drawTrayPicture } from './tray-picture';

const MAC = process.platform === 'darwin';
// Setting the menu is the longest work that the main process does, so it is rare, and has a turn of its own.
const MENU_REST_MS = 5000;
const BREATH_MS = 50;

type Listed = Pick<Overview, 'repositories' | 'urgent'>;

function trayImage(count: number): NativeImage {
  const side = MAC ? 36 : 48;
  const stencil = MAC && count === 0;
  const bitmap = drawTrayPicture(count, side, stencil);
  const image = nativeImage.createFromBitmap(bitmap, { width: side, height: side, scaleFactor: MAC ? 2 : 1 });
  image.setTemplateImage(stencil);
  return image;
}

export class AttentionTray {
  private readonly tray = new Tray(trayImage(0));
  private count = 0;
  private latest?: Listed;
  private planned?: NodeJS.Timeout;
  private shown = { at: -Infinity, content: '', submenus: new Map<string, Menu>() };

  constructor(private readonly open: (place?: Place) => void) {
    if (!MAC) this.tray.on('click', () => open());
  }

  update(latest: Listed): void {
    this.latest = latest;
    if (latest.urgent.length !== this.count) {
      this.count = latest.urgent.length;
      this.tray.setImage(trayImage(this.count));
      if (MAC) app.setBadgeCount(this.count);
    }
    this.tray.setToolTip(`Agentwt: ${headlineOf(this.count)}`);
    if (this.planned) return;
    const wait = Math.max(this.shown.at + MENU_REST_MS - performance.now(), BREATH_MS);
    this.planned = setTimeout(() => this.replaceMenu(), wait);
  }

  /** Replacing the menu closes it under the user's pointer, so only a change does. */
  private replaceMenu(): void {
    this.planned = undefined;
    const template = trayMenu(this.latest!, this.open);
    const content = JSON.stringify(template);
    if (content === this.shown.content) return;
    // On Linux, Electron never frees a submenu that the tray has had, so those that are unchanged are used again.
    const submenus = new Map<string, Menu>();
    for (const item of template) {
      if (!Array.isArray(item.submenu)) continue;
      const key = JSON.stringify(item.submenu);
      item.submenu = this.shown.submenus.get(key) ?? Menu.buildFromTemplate(item.submenu);
      submenus.set(key, item.submenu);
    }
    this.tray.setContextMenu(Menu.buildFromTemplate(template));
    this.shown = { at: performance.now(), content, submenus };
  }
}
