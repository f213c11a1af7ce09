import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, type BrowserWindow, screen, type Size } from 'electron';

export interface WindowSize {
  width: number;
  height: number;
  x?: number;
  y?: number;
  maximized?: boolean;
}

const VERSION = 1;
const FIRST_SIZE = { width: 1440, height: 900 };
const sizeFile = (): string => join(app.getPath('userData'), 'window.json');

function fitted(size: Size, area: Size): Size {
  return { width: Math.min(size.width, area.width), height: Math.min(size.height, area.height) };
}

/** The last size, and the last place if a screen is still there. */
export function recallSize(): WindowSize {
  const first = fitted(FIRST_SIZE, screen.getPrimaryDisplay().workArea);
  try {
    const { version, bounds, maximized } = JSON.parse(readFileSync(sizeFile(), 'utf8'));
    if (version !== VERSION) return first;
    const { workArea: area } = screen.getDisplayMatching(bounds);
    const { x, y } = bounds;
    const onScreen = x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;
    return { ...fitted(bounds, area), ...(onScreen && { x, y }), maximized };
  } catch {
    return first;
  }
}

export function rememberSize(window: BrowserWindow): void {
  const size = { version: VERSION, bounds: window.getNormalBounds(), maximized: window.isMaximized() };
  try {
    writeFileSync(sizeFile(), JSON.stringify(size));
  } catch {
    // A full disk is no reason to keep the window from closing.
  }
}
