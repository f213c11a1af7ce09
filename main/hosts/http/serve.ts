import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { AgentwtError, messageOf, toErrorBody } from '../../../shared/errors';
import { shellCommand } from '../../../shared/text';
import { repositoryPathOf } from '../../fleet/membership';
import { dataPath } from '../../system/data-folder';
import { makePrivateFolder } from '../../system/files';
import { escapeText } from '../cli/escape';
import { Cockpit } from '../cockpit';
import { apiRoutes } from './api-routes';
import { cockpitRoutes } from './cockpit-routes';
import { EventStreams } from './event-streams';
import { boundedBody, ownOriginOnly, securityHeaders, tokenOnly } from './guards';
import { pageRoutes } from './page-routes';
import { refuse } from './refusals';

const LOOPBACK = '127.0.0.1';
const USUAL_PORT = 8741;
const MOST_CONNECTIONS = 1024;

interface ServeOptions {
  cwd: string;
  /** Default: 8741, or any free one when that is taken. */
  port?: number;
}

interface RunningServer {
  origin: string;
  /** The cockpit's address. The token is in its fragment, which a browser sends to nobody. */
  url: string;
  token: string;
  /** Holds the Authorization header, for `curl -H @FILE`: other users can read a command line, but not this file. */
  headerFile: string;
  close(): Promise<void>;
}

function createApp(cockpit: Cockpit, streams: EventStreams, token: string, cwd: string): Hono {
  return new Hono()
    .use(securityHeaders, ownOriginOnly)
    .route('/', pageRoutes())
    .use(tokenOnly(token), boundedBody)
    .route('/', apiRoutes(cockpit, cwd))
    .route('/', cockpitRoutes(cockpit, streams))
    .notFound(({ req }) => refuse(new AgentwtError('not_found', `No route is ${req.path}.`, 'See /swagger.')))
    .onError(refuse);
}

async function listen(server: Server, port: number | undefined): Promise<number> {
  const bind = (at: number): Promise<unknown> => once(server.listen(at, LOOPBACK), 'listening');
  try {
    await (port === undefined ? bind(USUAL_PORT).catch(() => bind(0)) : bind(port));
  } catch (error) {
    throw new AgentwtError('port_unavailable', `Cannot listen: ${messageOf(error)}`, 'Choose another with --port.');
  }
  return (server.address() as AddressInfo).port;
}

export async function startServer({ cwd, port }: ServeOptions): Promise<RunningServer> {
  const startedIn = await repositoryPathOf(cwd).catch((error: unknown) => {
    if (toErrorBody(error).code !== 'not_a_repository') throw error;
    return undefined;
  });
  makePrivateFolder(dataPath('serve'));
  const token = randomBytes(32).toString('base64url');
  const streams = new EventStreams();
  const cockpit = new Cockpit({
    cwd,
    startedIn,
    send(event) {
      if (event.type === 'notice') console.error(escapeText(event.message));
      streams.send(event);
    },
  });
  const app = createApp(cockpit, streams, token, cwd);
  const server = createServer(
    // Node looks for late requests only every 30 seconds unless told otherwise.
    { requestTimeout: 30_000, connectionsCheckingInterval: 2000 },
    getRequestListener(app.fetch, { overrideGlobalObjects: false }),
  );
  server.maxConnections = MOST_CONNECTIONS;

  const bound = await listen(server, port);
  const origin = `http://${LOOPBACK}:${bound}`;
  const headerFile = dataPath('serve', `${bound}.header`);
  writeFileSync(headerFile, `Authorization: Bearer ${token}\n`, { mode: 0o600 });
  return {
    origin,
    url: `${origin}/#token=${token}`,
    token,
    headerFile,
    async close() {
      rmSync(headerFile, { force: true });
      server.close();
      await cockpit.stop();
      server.closeAllConnections();
    },
  };
}

/** Resolves once it listens, and serves until the process is told to end. */
export async function serve(options: ServeOptions & { json?: boolean }): Promise<void> {
  const { origin, url, token, headerFile, close } = await startServer(options);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => void close().finally(() => process.exit()));
  }
  const lines = [
    `Agentwt is listening on ${origin}. Keep these links to yourself: they hold its token.`,
    '',
    `  Cockpit  ${url}`,
    `  API      ${origin}/swagger#token=${token}`,
    `  Try      ${shellCommand('curl', '-s', '-H', `@${headerFile}`, `${origin}/api/v1/worktrees`)}`,
    '',
    'Press Ctrl+C to stop.',
  ];
  console.log(options.json ? JSON.stringify({ origin, url, header_file: headerFile }) : lines.join('\n'));
}
