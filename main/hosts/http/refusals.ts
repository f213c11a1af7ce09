import { AgentwtError, toErrorBody } from '../../../shared/errors';

/** Every code that the API answers with. */
export const REFUSALS = {
  invalid_input: {
    status: 400,
    meaning: 'A parameter is unknown, missing or of the wrong type, or its value is rejected.',
  },
  unauthorized: { status: 401, meaning: 'The token is missing or wrong.' },
  forbidden: { status: 403, meaning: 'The request names another host, or comes from another web page.' },
  not_found: { status: 404, meaning: 'The input names something that no served repository holds.' },
  method_not_allowed: { status: 405, meaning: 'The route takes another method.' },
  too_large: { status: 413, meaning: 'The body is over the limit.' },
  internal: { status: 500, meaning: 'It failed for a reason of its own, which the message names.' },
  busy: { status: 503, meaning: 'Too many requests are waiting.' },
} as const;

type RefusalCode = keyof typeof REFUSALS;

/** The engine has finer codes than the API. They stay readable as `cause`. */
function refusalCodeOf(code: string): RefusalCode {
  if (Object.hasOwn(REFUSALS, code)) return code as RefusalCode;
  if (code === 'ambiguous_target') return 'invalid_input';
  return code === 'not_a_repository' || code === 'no_worktree' ? 'not_found' : 'internal';
}

export function refuse(error: unknown): Response {
  const { code: cause, message, remedy } = toErrorBody(error);
  const code = refusalCodeOf(cause);
  const headers = new Headers({ 'Content-Type': 'application/json' });
  if (code === 'unauthorized') headers.set('WWW-Authenticate', 'Bearer');
  if (code === 'busy') headers.set('Retry-After', '1');
  const body = { error: { code, message, remedy, ...(cause !== code && { cause }) } };
  return new Response(JSON.stringify(body), { status: REFUSALS[code].status, headers });
}

export function wrongMethod(allowed: string): Response {
  const response = refuse(new AgentwtError('method_not_allowed', `This route takes ${allowed}.`, `Use ${allowed}.`));
  response.headers.set('Allow', allowed);
  return response;
}

export function busy(what: string): AgentwtError {
  return new AgentwtError('busy', `Too many ${what}.`, 'Try again in a moment.');
}
