import type { ErrorBody } from '../../shared/errors';
import { type AppEvent, COCKPIT_ROUTES, type Transport } from '../../shared/transport';

const RETRY_MS = 1000;
const UNREACHABLE: ErrorBody = {
  code: 'unreachable',
  message: 'The connection to Agentwt is lost, so what you see may be out of date.',
  remedy: 'If `agentwt serve` has stopped, start it again and open the link that it prints.',
};

async function readLines(body: NonNullable<Response['body']>, onLine: (line: string) => void): Promise<void> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop()!;
    lines.filter(Boolean).forEach(onLine);
  }
}

export function createHttpTransport(origin: string, token: string): Transport {
  const listeners = new Set<(event: AppEvent) => void>();
  const emit = (event: AppEvent): void => listeners.forEach((listener) => listener(event));
  let following: AbortController | undefined;

  const post = (route: string, body: unknown, signal?: AbortSignal): Promise<Response> =>
    fetch(origin + route, {
      method: 'POST',
      headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
      signal,
    });

  /** EventSource cannot send the token as a header, so the stream is read with fetch. */
  async function follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const response = await post(COCKPIT_ROUTES.events, {}, signal).catch(() => undefined);
      if (response?.status === 401) return;
      if (response?.ok && response.body) {
        // Whatever happened before this moment was missed.
        emit({ type: 'settings_changed' });
        await readLines(response.body, (line) => emit(JSON.parse(line) as AppEvent)).catch(() => {});
        if (signal.aborted) return;
        emit({ type: 'notice', message: `${UNREACHABLE.message} ${UNREACHABLE.remedy}` });
        emit({ type: 'settings_changed' });
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  return {
    async call(name, input, id) {
      try {
        const response = await post(COCKPIT_ROUTES.call, { name, input, id });
        const body = await response.json();
        return response.ok ? body : { ok: false, error: body.error };
      } catch {
        return { ok: false, error: UNREACHABLE };
      }
    },
    cancel(id) {
      post(COCKPIT_ROUTES.cancel, id).catch(() => {});
    },
    subscribe(listener) {
      listeners.add(listener);
      if (!following) void follow((following = new AbortController()).signal);
      return () => {
        listeners.delete(listener);
        if (listeners.size > 0) return;
        following?.abort();
        following = undefined;
      };
    },
  };
}
