// npm run bench -- http REPO [--clients 50] [--seconds 30]
// Clients ask the built server for every route that needs no parameter, without pause. On Linux.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { launchServer } from '../e2e/launch';
import { describeTrend, memoryMbOf, printLimit, processTree, sampleUntil } from './support/process-tree';
import { percentile } from './support/timing';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { clients: { type: 'string', default: '50' }, seconds: { type: 'string', default: '30' } },
});
if (positionals.length !== 1) throw new Error('Usage: http REPO [--clients 50] [--seconds 30]');

const { origin, token, pid, stop } = await launchServer(resolve(positionals[0]));
try {
  const { paths } = await (await fetch(`${origin}/openapi.json`)).json();
  const routes = Object.keys(paths).filter((path) => !paths[path].get.parameters.some(({ required }) => required));
  const latencies = new Map(routes.map((route) => [route, []]));
  const failures: string[] = [];
  const deadline = Date.now() + Number(values.seconds) * 1000;

  async function ask(route: string) {
    const started = performance.now();
    const response = await fetch(origin + route, { headers: { Authorization: `Bearer ${token}` } });
    const body = await response.text();
    if (!response.ok) throw new Error(`${route}: ${body}`);
    latencies.get(route).push(performance.now() - started);
  }
  async function client(_: unknown, first: number) {
    for (let i = first; Date.now() < deadline; i++) {
      await ask(routes[i % routes.length]).catch((error) => failures.push(error.message));
    }
  }

  const [gits, memory] = await Promise.all([
    sampleUntil(deadline, 100, () => processTree(pid).filter(({ name }) => name === 'git').length),
    sampleUntil(deadline, 500, () => memoryMbOf(pid)),
    ...Array.from({ length: Number(values.clients) }, client),
  ]);
  for (const [route, times] of latencies) {
    const [median, slow] = [0.5, 0.95].map((share) => percentile(times, share)?.toFixed(0));
    console.log(`${route}: ${times.length} answers, median ${median} ms, 95th percentile ${slow} ms`);
  }
  console.log(`Most git processes at once, with those that git started: ${Math.max(...gits)}`);
  console.log(`Memory: ${describeTrend(memory)} MB, peak ${Math.max(...memory).toFixed(0)} MB`);
  for (const failure of new Set(failures)) console.log(failure);
  printLimit(`failed requests of ${values.clients} clients`, failures.length, 0);
} finally {
  await stop();
}
