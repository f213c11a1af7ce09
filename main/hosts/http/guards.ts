import { createHash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { AgentwtError } from '../../../shared/errors';
import { SECURITY_HEADERS } from '../pages';
import { refuse } from './refusals';

export const LARGEST_BODY = 1024 * 1024;

// Any port, because an ssh tunnel may arrive from another one.
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

function forbidden(message: string): AgentwtError {
  return new AgentwtError('forbidden', message, 'Use the address that `agentwt serve` printed.');
}

export const securityHeaders: MiddlewareHandler = async (context, next) => {
  await next();
  for (const [name, value] of Object.entries(SECURITY_HEADERS)) context.res.headers.set(name, value);
};

/** Keeps out a rebound host name, and every other web page: those on other ports of this machine too. */
export const ownOriginOnly: MiddlewareHandler = async ({ req }, next) => {
  const { host = '', origin, 'sec-fetch-site': site, 'sec-fetch-dest': destination } = req.header();
  if (!LOOPBACK_HOST.test(host)) throw forbidden('The Host header does not name this machine.');
  const foreignOrigin = origin !== undefined && origin !== `http://${host}`;
  const embedded = (site === 'cross-site' || site === 'same-site') && destination !== 'document';
  if (foreignOrigin || embedded) throw forbidden('The request comes from another web page.');
  await next();
};

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

/** The token travels in a header only: a cookie would reach every port, and a URL every log. */
export function tokenOnly(token: string): MiddlewareHandler {
  return async ({ req }, next) => {
    const given = /^bearer +(\S+)$/i.exec(req.header('authorization') ?? '')?.[1] ?? '';
    if (!timingSafeEqual(digest(given), digest(token))) {
      throw new AgentwtError(
        'unauthorized',
        'The token is missing, or belongs to an earlier run.',
        'Use the link or the curl line that `agentwt serve` printed.',
      );
    }
    await next();
  };
}

function tooLarge(): Response {
  const response = refuse(new AgentwtError('too_large', 'The body is larger than 1 MiB.', 'Send less.'));
  response.headers.set('Connection', 'close');
  return response;
}

const limitStreamedBody = bodyLimit({ maxSize: LARGEST_BODY, onError: tooLarge });

/** Hono's own limit passes over a GET, whose body it never reads. */
export const boundedBody: MiddlewareHandler = async (context, next) =>
  Number(context.req.header('content-length')) > LARGEST_BODY ? tooLarge() : limitStreamedBody(context, next);
