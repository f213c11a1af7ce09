import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { type AppEvent, type Bridge, CHANNELS, type Packed } from '../shared/transport';

const bridge: Bridge = {
  call: (name, input, id) => ipcRenderer.invoke(CHANNELS.call, { name, input, id }),
  cancel: (id) => void ipcRenderer.invoke(CHANNELS.cancel, id),
  subscribe(listener) {
    // Electron's own event would hand the page the whole of ipcRenderer.
    const forward = (_sender: unknown, event: Packed<AppEvent>): void => listener(event);
    ipcRenderer.on(CHANNELS.event, forward);
    void ipcRenderer.invoke(CHANNELS.listening);
    return () => void ipcRenderer.off(CHANNELS.event, forward);
  },
  desktop: {
    opening: () => ipcRenderer.invoke(CHANNELS.opening),
    pickFolder: () => ipcRenderer.invoke(CHANNELS.pickFolder),
    // No one way to ask exists in every Electron that we run on.
    pathOfDropped: (file) => webUtils?.getPathForFile(file) ?? (file as File & { path: string }).path,
  },
};

contextBridge.exposeInMainWorld('agentwt', bridge);
