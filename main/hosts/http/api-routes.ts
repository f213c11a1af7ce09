import { Hono } from 'hono';
import { AgentwtError } from '../../../shared/errors';
import { callProcedure } from '../../procedures';
import type { Cockpit } from '../cockpit';
import { wrongMethod } from './refusals';
import { inputOf, listRoutes } from './routes';
import { SharedWork } from './shared-work';

export function apiRoutes(cockpit: Cockpit, cwd: string): Hono {
  const app = new Hono();
  const work = new SharedWork<Uint8Array<ArrayBuffer>>();
  for (const route of listRoutes()) {
    app.get(route.path, async ({ req }) => {
      const query = new URL(req.url).searchParams;
      if ([...query.values()].some((text) => text.includes('\0'))) {
        throw new AgentwtError('invalid_input', 'A parameter holds a NUL character.', 'Leave it out.');
      }
      const input = inputOf(route, query);
      const body = await work.run(JSON.stringify([route.name, input]), async () => {
        await cockpit.admit(input.repo);
        return new TextEncoder().encode(JSON.stringify(await callProcedure(route.name, input, { cwd })));
      });
      return new Response(body, { headers: { 'Content-Type': 'application/json' } });
    });
    app.all(route.path, () => wrongMethod('GET'));
  }
  return app;
}
