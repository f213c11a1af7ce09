import { Hono, type HonoRequest } from 'hono';
import { AgentwtError } from '../../../shared/errors';
import { COCKPIT_ROUTES } from '../../../shared/transport';
import type { Cockpit } from '../cockpit';
import type { EventStreams } from './event-streams';
import { busy, wrongMethod } from './refusals';

const MOST_CALLS = 128;

function bodyOf(request: HonoRequest): Promise<unknown> {
  return request.json().catch(() => {
    throw new AgentwtError('invalid_input', 'The body is not JSON.', 'Send one JSON document.');
  });
}

export function cockpitRoutes(cockpit: Cockpit, streams: EventStreams): Hono {
  let calls = 0;
  return new Hono()
    .post(COCKPIT_ROUTES.call, async (context) => {
      if (calls >= MOST_CALLS) throw busy('calls are running');
      calls++;
      try {
        return context.json(await cockpit.call(await bodyOf(context.req)));
      } finally {
        calls--;
      }
    })
    .all(() => wrongMethod('POST'))
    .post(COCKPIT_ROUTES.cancel, async (context) => {
      cockpit.cancel(await bodyOf(context.req));
      return context.body(null, 204);
    })
    .all(() => wrongMethod('POST'))
    .post(COCKPIT_ROUTES.events, () => streams.open())
    .all(() => wrongMethod('POST'));
}
