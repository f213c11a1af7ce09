import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { getMimeType } from 'hono/utils/mime';
import { isInside } from '../system/files';

// The component kit writes style elements. With no outside source allowed, a style has nowhere to send anything.
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export const SECURITY_HEADERS = {
  'Content-Security-Policy': CONTENT_SECURITY_POLICY,
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

/** One of the built files in `root`, if the URL's path names one. */
export async function readPage(root: string, pathname: string): Promise<Response | undefined> {
  const file = join(root, pathname === '/' ? 'index.html' : pathname);
  const content = isInside(file, root) ? await readFile(file).catch(() => undefined) : undefined;
  const type = getMimeType(file) ?? 'application/octet-stream';
  return content && new Response(content, { headers: { ...SECURITY_HEADERS, 'Content-Type': type } });
}
