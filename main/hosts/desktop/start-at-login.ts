import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { autostartEntry } from './autostart-entry';

export function setStartAtLogin(wanted: boolean): void {
  const args = app.isPackaged ? [] : [app.getAppPath()];
  if (process.platform !== 'linux') {
    if (app.getLoginItemSettings({ args }).openAtLogin !== wanted)
      app.setLoginItemSettings({ openAtLogin: wanted, args });
    return;
  }
  const file = join(app.getPath('appData'), 'autostart', 'agentwt.desktop');
  if (!wanted) return rmSync(file, { force: true });
  mkdirSync(dirname(file), { recursive: true });
  // An AppImage runs from a mount that is gone by the next login.
  writeFileSync(file, autostartEntry([process.env.APPIMAGE ?? process.execPath, ...args]));
}
