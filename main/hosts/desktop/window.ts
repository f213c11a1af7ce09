import { join } from 'node:path';
import { BrowserWindow, type IpcMainInvokeEvent, Menu, nativeTheme } from 'electron';
import { type AppEvent, CHANNELS, type Packed } from '../../../shared/transport';
import { APP_URL } from './app-origin';
import { recallSize, rememberSize } from './window-size';

export const ICON = join(import.meta.dirname, 'icon.png');

/** The one window. Closing it frees its renderer, and `show` makes a new one. */
export class CockpitWindow {
  current?: BrowserWindow;
  private listening = false;
  private readonly held: AppEvent[] = [];

  show(): void {
    if (!this.current) return this.create();
    if (this.current.isMinimized()) this.current.restore();
    this.current.show();
    this.current.focus();
  }

  /** A page that is still to load asks for the state itself, so only what it could not ask for is held. */
  send(event: Packed<AppEvent>): void {
    if (this.listening) this.current?.webContents.send(CHANNELS.event, event);
    else if (typeof event !== 'string' && ['show', 'command', 'notice'].includes(event.type)) this.held.push(event);
  }

  startedListening(): void {
    this.listening = true;
    for (const event of this.held.splice(0)) this.send(event);
  }

  /** Whether a message comes from our own page, in the top frame of this window. */
  owns({ sender, senderFrame }: IpcMainInvokeEvent): boolean {
    return (
      sender === this.current?.webContents && senderFrame === sender.mainFrame && senderFrame.url.startsWith(APP_URL)
    );
  }

  private create(): void {
    const { maximized, ...bounds } = recallSize();
    const window = (this.current = new BrowserWindow({
      ...bounds,
      minWidth: 760,
      minHeight: 480,
      title: 'Agentwt',
      icon: process.platform === 'linux' ? ICON : undefined,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#0d0e11' : '#f4f4f6',
      webPreferences: {
        preload: join(import.meta.dirname, '../preload/preload.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    }));
    if (maximized) window.maximize();
    window.on('close', () => rememberSize(window));
    window.on('closed', () => {
      this.current = undefined;
      this.listening = false;
    });
    window.webContents.on('did-navigate', () => (this.listening = false));
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      this.listening = false;
      if (reason === 'crashed' || reason === 'oom') setTimeout(() => this.current?.reload(), 1000);
    });
    window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
      if (isEditable) Menu.buildFromTemplate([{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }]).popup();
      else if (selectionText) Menu.buildFromTemplate([{ role: 'copy' }]).popup();
    });
    // A window that closes while it loads rejects this.
    window.loadURL(APP_URL).catch(() => {});
  }
}
