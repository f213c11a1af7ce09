import { setFlagsFromString } from 'node:v8';
import { messageOf } from '../../../shared/errors';
import { Cockpit } from '../cockpit';
import { adoptLoginEnvironment } from './login-shell';
import type { FromEngine, ToEngine } from './messages';
import { saveOpening } from './opening';
import { followOverview } from './overview';

// Electron shows every `.asar` file as a folder, which would break copying and removing a worktree that has one.
// The engine is bundled as one file, so from here on it needs nothing from our own archive.
process.noAsar = true;

// With memory to spare, V8 would let the garbage of each reading pile up to four times what is in use.
setFlagsFromString('--heap-growing-percent=30');

// Saving on the way out is not enough, as a session can end without warning.
const SAVE_OPENING_AFTER_MS = 60_000;
const pageBuild = process.argv.at(-1)!;
let saving: NodeJS.Timeout | undefined;

const post = (message: FromEngine): void => process.parentPort.postMessage(message);

const cockpit: Cockpit = new Cockpit({
  cwd: process.cwd(),
  ready: adoptLoginEnvironment(),
  send(event) {
    post({ type: 'event', event: event.type === 'repository' ? JSON.stringify(event) : event });
    if (event.type !== 'repository' && event.type !== 'settings_changed') return;
    updateOverview();
    saving ??= setTimeout(() => void save(), SAVE_OPENING_AFTER_MS);
  },
});
const updateOverview = followOverview(cockpit.fleet, (overview) => post({ type: 'overview', overview }));

function save(): Promise<void> {
  clearTimeout(saving);
  saving = undefined;
  return saveOpening(pageBuild, cockpit.fleet);
}

async function answer(ticket: number, request: unknown): Promise<void> {
  const result = await cockpit.call(request);
  const readings = result.ok && (request as { name: string }).name === 'fleet';
  post({ type: 'result', ticket, result: readings ? JSON.stringify(result) : result });
}

async function receive(message: ToEngine): Promise<void> {
  switch (message.type) {
    case 'call':
      return answer(message.ticket, message.request);
    case 'cancel':
      return cockpit.cancel(message.id);
    case 'wake':
      return cockpit.fleet.refresh();
    case 'stop':
      await save();
      await cockpit.stop();
      process.exit();
  }
}

process.parentPort.on('message', ({ data }) => void receive(data as ToEngine));
// Ending here could cut an operation short.
process.on('unhandledRejection', (error) =>
  post({ type: 'event', event: { type: 'notice', message: messageOf(error) } }),
);
// Ctrl+C in a terminal reaches us too. The main process asks us to stop in good order.
process.on('SIGINT', () => {});
updateOverview();
