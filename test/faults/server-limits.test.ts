import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EventStreams } from '../../main/hosts/http/event-streams';
import { startServer } from '../../main/hosts/http/serve';
import { COCKPIT_ROUTES } from '../../shared/transport';
import { sandbox } from '../support/isolate';

async function serving() {
  const { origin, token, close } = await startServer({ cwd: sandbox(), port: 0 });
  onTestFinished(close);
  const { hostname, port, host } = new URL(origin);
  const open = async () => {
    const socket = connect(Number(port), hostname).on('error', () => {});
    onTestFinished(() => void socket.destroy());
    await once(socket, 'connect');
    return socket;
  };
  const callWithoutBody = async () => {
    const socket = await open();
    const headers = `Host: ${host}\r\nAuthorization: Bearer ${token}\r\nContent-Length: 2`;
    socket.write(`POST ${COCKPIT_ROUTES.call} HTTP/1.1\r\n${headers}\r\n\r\n`);
    return socket;
  };
  const statusOfCall = async () => {
    const request = { method: 'POST', headers: { Authorization: `Bearer ${token}` }, body: '{}' };
    return (await fetch(origin + COCKPIT_ROUTES.call, request)).status;
  };
  return { open, callWithoutBody, statusOfCall };
}

test('the 1,025th connection is closed, until another has left', async () => {
  const { open, statusOfCall } = await serving();
  const kept = [];
  while (kept.length < 1024) kept.push((await open()).resume());
  await once((await open()).resume(), 'close');
  expect(kept.filter(({ destroyed }) => destroyed)).toEqual([]);
  kept[0].destroy();
  expect(await vi.waitFor(statusOfCall, 10_000)).toBe(200);
});

test('the 129th running call is refused, until another has ended', async () => {
  const { callWithoutBody, statusOfCall } = await serving();
  for (let running = 0; running < 127; running++) await callWithoutBody();
  expect(await statusOfCall()).toBe(200);
  const last = await callWithoutBody();
  await expect.poll(statusOfCall, { timeout: 10_000 }).toBe(503);
  last.destroy();
  await expect.poll(statusOfCall, { timeout: 10_000 }).toBe(200);
});

test('the 33rd window is refused', () => {
  const streams = new EventStreams();
  for (let open = 0; open < 32; open++) streams.open();
  expect(() => streams.open()).toThrow('Too many windows');
});

test('a window that is 10,001 events behind loses the oldest, but no reading', async () => {
  const streams = new EventStreams();
  const reader = streams.open().body.getReader();
  streams.send({ type: 'repository', repository: { path: '/shop' } });
  for (let n = 0; n < 10_000; n++) streams.send({ type: 'notice', message: `${n}` });
  await reader.read();
  const events = Buffer.from((await reader.read()).value)
    .toString()
    .trim()
    .split('\n');
  expect([events.length, events[0], events[1]]).toEqual([
    10_000,
    expect.stringContaining('/shop'),
    expect.stringContaining('"1"'),
  ]);
});
