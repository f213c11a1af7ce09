import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, type BrowserWindow, screen } from 'electron';

export interface WindowSize {
  width: number;
  height: number;
  x?: number;
  y?: number;
  maximized?: boolean;
}

const VERSION = 1;
const FIRST_SIZE = { width: 1360, height: 860 };
const sizeFile = (): string => join(app.getPath('userData'), 'window.json');

/** The last size, and the last place if a screen is still there. */
export function recallSize(): WindowSize {
  try {
    const { version, bounds, maximized } = JSON.parse(readFileSync(sizeFile(), 'utf8'));
    if (version !== VERSION) return FIRST_SIZE;
    const { workArea: area } = screen.getDisplayMatching(bounds);
    const { x, y } = bounds;
    const onScreen = x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;
    const size = { width: Math.min(bounds.width, area.width), height: Math.min(bounds.height, area.height) };
    return { ...size, ...(onScreen && { x, y }), maximized };
  } catch {
    return FIRST_SIZE;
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
