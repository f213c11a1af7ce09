import { app, dialog, powerMonitor } from 'electron';
import { messageOf } from '../../../shared/errors';
import type { AppEvent } from '../../../shared/transport';
import { dataPath } from '../../system/data-folder';
import { makePrivateFolder } from '../../system/files';
import { confineRenderer, declareScheme, pageBuild } from './app-origin';
import { EngineProcess } from './engine-process';
import { connectWindow } from './ipc';
import { setApplicationMenu } from './menu';
import { notify } from './notifications';
import { recallOpening } from './opening';
import type { Overview } from './overview';
import { setStartAtLogin } from './start-at-login';
import { AttentionTray } from './tray';
import type { Place } from './tray-menu';
import { CockpitWindow, ICON } from './window';

const LATEST_ENGINE_START_MS = 2000;

function run(): void {
  confineRenderer();
  const window = new CockpitWindow();
  let tray: AttentionTray | undefined;
  let options: Overview['options'] | undefined;

  const bringUp = (event?: AppEvent): void => {
    window.show();
    if (event) window.send(event);
  };
  const open = (place?: Place): void => bringUp(place && { type: 'show', ...place });

  const adoptOptions = (next: Overview['options']): void => {
    const changed = next.start_at_login !== options?.start_at_login;
    options = next;
    try {
      if (changed) setStartAtLogin(next.start_at_login);
    } catch (error) {
      window.send({ type: 'notice', message: `Cannot change whether Agentwt starts at login: ${messageOf(error)}` });
    }
  };

  setApplicationMenu((command) => bringUp({ type: 'command', command }));
  window.show();

  const build = pageBuild();
  const engine = new EngineProcess(build, {
    event: (event) => window.send(event),
    overview(overview) {
      (tray ??= new AttentionTray(open)).update(overview);
      notify(overview.news, open);
      adoptOptions(overview.options);
    },
  });
  const opening = recallOpening(build);
  connectWindow(window, engine, opening);
  // With something to show, the window has the cores to itself until it asks for more.
  if (opening) setTimeout(() => engine.start(), LATEST_ENGINE_START_MS);
  else engine.start();

  // Where the desktop shows no tray, starting Agentwt again is the way back to the window.
  app.on('second-instance', () => open());
  app.on('activate', () => open());
  app.on('window-all-closed', () => {
    if (!options?.close_to_tray && process.platform !== 'darwin') app.quit();
  });
  app.once('will-quit', (event) => {
    event.preventDefault();
    void engine.stop().then(() => app.exit());
  });
  powerMonitor.on('resume', () => engine.post({ type: 'wake' }));
}

function start(): void {
  // The lock lives in this folder, so there is one instance for each data folder.
  makePrivateFolder(dataPath('cache', 'window'));
  app.setPath('userData', dataPath('cache', 'window'));
  if (!app.requestSingleInstanceLock()) return app.quit();
  // The engine starts in another folder, and must find the same data.
  process.env.AGENTWT_HOME = dataPath();
  if (process.platform === 'win32') app.setAppUserModelId('dev.agentwt.app');
  app.setAboutPanelOptions({ applicationName: 'Agentwt', applicationVersion: app.getVersion(), iconPath: ICON });
  // The window stays open all day, so it collects its garbage early, as the engine does.
  app.commandLine.appendSwitch('js-flags', '--heap-growing-percent=30');
  declareScheme();
  app.once('ready', run);
}

try {
  start();
} catch (error) {
  dialog.showErrorBox('Agentwt cannot start', messageOf(error));
  app.exit(1);
}
