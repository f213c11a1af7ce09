import type { Bridge, Transport } from '../../shared/transport';
import { createDesktopTransport } from './desktop';
import { createHttpTransport } from './http';
import { takeToken } from './token';

declare global {
  interface Window {
    agentwt?: Bridge;
  }
}

/** Electron's preload bridge where there is one, else the server that served this page. */
export function createTransport(): Transport {
  return window.agentwt ? createDesktopTransport(window.agentwt) : createHttpTransport(location.origin, takeToken());
}
