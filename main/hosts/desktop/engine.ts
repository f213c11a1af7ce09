import { setFlagsFromString } from 'node:v8';
import { messageOf } from '../../../shared/errors';
import { Cockpit } from '../cockpit';
import { adoptLoginEnvironment } from './login-shell';
import type { FromEngine, ToEngine } from './messages';
import { followOverview } from './overview';

// Electron shows every `.asar` file as a folder, which would break copying and removing a worktree that has one.
// The engine is bundled as one file, so from here on it needs nothing from our own archive.
process.noAsar = true;

// With memory to spare, V8 would let the garbage of each reading pile up to four times what is in use.
setFlagsFromString('--heap-growing-percent=30');

const post = (message: FromEngine): void => process.parentPort.postMessage(message);

const cockpit: Cockpit = new Cockpit({
  cwd: process.cwd(),
  ready: adoptLoginEnvironment(),
  send(event) {
    post({ type: 'event', event });
    if (event.type === 'repository' || event.type === 'settings_changed') updateOverview();
  },
});
const updateOverview = followOverview(cockpit.fleet, (overview) => post({ type: 'overview', overview }));

async function receive(message: ToEngine): Promise<void> {
  switch (message.type) {
    case 'call':
      return post({ type: 'result', ticket: message.ticket, result: await cockpit.call(message.request) });
    case 'cancel':
      return cockpit.cancel(message.id);
    case 'wake':
      return cockpit.fleet.refresh();
    case 'stop':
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
