import { app, Menu, nativeImage, type NativeImage, Tray } from 'electron';
import type { Overview } from './overview';
import { headlineOf, type Place, trayMenu } from './tray-menu';
import { drawTrayPicture } from './tray-picture';

const MAC = process.platform === 'darwin';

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
  private shown = { count: 0, menu: '' };

  constructor(private readonly open: (place?: Place) => void) {
    if (!MAC) this.tray.on('click', () => open());
    this.update({ repositories: [], urgent: [] });
  }

  /** Replacing the menu closes it under the user's pointer, so only a change does. */
  update({ repositories, urgent }: Pick<Overview, 'repositories' | 'urgent'>): void {
    const next = {
      count: urgent.length,
      menu: JSON.stringify([repositories, urgent.map(({ title, rows }) => [title, rows])]),
    };
    if (next.count !== this.shown.count) {
      this.tray.setImage(trayImage(next.count));
      if (MAC) app.setBadgeCount(next.count);
    }
    if (next.menu !== this.shown.menu) {
      this.tray.setToolTip(`Agentwt: ${headlineOf(next.count)}`);
      this.tray.setContextMenu(Menu.buildFromTemplate(trayMenu({ repositories, urgent }, this.open)));
    }
    this.shown = next;
  }
}
