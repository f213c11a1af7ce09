import { homedir } from 'node:os';
import { dialog, ipcMain } from 'electron';
import { CHANNELS } from '../../../shared/transport';
import type { EngineProcess } from './engine-process';
import type { CockpitWindow } from './window';

/** The only use of `ipcMain`. The sender is checked here, and what it sent by the engine. */
export function connectWindow(window: CockpitWindow, engine: EngineProcess, opening?: string): void {
  const handle = (channel: string, answer: (payload: unknown) => unknown): void => {
    ipcMain.handle(channel, (event, payload: unknown) => {
      if (!window.owns(event)) throw new Error("Only Agentwt's own window may call.");
      return answer(payload);
    });
  };
  handle(CHANNELS.call, (request) => engine.call(request));
  handle(CHANNELS.cancel, (id) => engine.post({ type: 'cancel', id }));
  handle(CHANNELS.listening, () => window.startedListening());
  handle(CHANNELS.opening, () => {
    // By the time of a second page, the engine knows better.
    const once = opening;
    opening = undefined;
    return once;
  });
  handle(CHANNELS.pickFolder, async () => {
    const { filePaths } = await dialog.showOpenDialog(window.current!, {
      defaultPath: homedir(),
      properties: ['openDirectory', 'createDirectory'],
    });
    return filePaths[0];
  });
}
