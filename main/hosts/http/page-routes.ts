import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Hono } from 'hono';
import { readPage } from '../pages';
import { describeApi } from './openapi';
import { wrongMethod } from './refusals';

function packageRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) || dirname(folder) === folder ? folder : packageRoot(dirname(folder));
}

/** What needs no token: files that are the same for every user, and hold no data. */
export function pageRoutes(): Hono {
  const built = join(packageRoot(import.meta.dirname), 'dist');
  let description: Promise<object> | undefined;
  return new Hono()
    .get('/openapi.json', async (context) => context.json(await (description ??= describeApi())))
    .all(() => wrongMethod('GET'))
    .get(
      '/swagger/:file?',
      async ({ req }, next) => (await readPage(join(built, 'cli', 'swagger'), req.param('file') ?? '/')) ?? next(),
    )
    .get('*', async ({ req }, next) => (await readPage(join(built, 'renderer'), req.path)) ?? next());
}
