import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, protocol, session, shell } from 'electron';
import { readPage } from '../pages';

const SCHEME = 'agentwt';
export const APP_URL = `${SCHEME}://app/`;
const PAGES = join(import.meta.dirname, '../renderer');

/** Tells one build of the renderer from another: its page names its scripts by their content. */
export function pageBuild(): string {
  return createHash('sha1')
    .update(readFileSync(join(PAGES, 'index.html')))
    .digest('hex');
}

/** Must run before the app is ready. */
export function declareScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

/** Serves the renderer, and keeps it from loading, opening or asking for anything else. */
export function confineRenderer(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const page = url.startsWith(APP_URL) ? await readPage(PAGES, new URL(url).pathname) : undefined;
    return page ?? new Response(null, { status: 404 });
  });

  const { defaultSession } = session;
  const allowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  defaultSession.setPermissionCheckHandler((_contents, permission) => allowed(permission));
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(allowed(permission)));
  // The spell checker would download a dictionary.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);

  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-navigate', (event, url) => {
      if (!url.startsWith(APP_URL)) event.preventDefault();
    });
    contents.setWindowOpenHandler(({ url }) => {
      if (url.startsWith('https://')) void shell.openExternal(url);
      return { action: 'deny' };
    });
  });
}
