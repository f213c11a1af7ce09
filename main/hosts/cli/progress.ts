import { stripVTControlCharacters } from 'node:util';
import type { WorkEvent } from '../../../shared/transport';
import { escapeText } from './escape';
import { displayOf, isTerminal, write } from './print';
import { textOf } from './view';

const QUIET_MILLISECONDS = 300;
const FRAME_MILLISECONDS = 100;
const SPINNER = [...'⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'];
const CLEAR_LINE = '\r\x1b[K';

/** Runs `work` with its events on stderr: programs' output always, and a line of progress once a terminal has waited. */
export async function withProgress<Value>(
  work: (emit: (event: WorkEvent) => void, clearLine: () => void) => Promise<Value>,
): Promise<Value> {
  const started = Date.now();
  let message = 'Working';
  let frame = 0;
  let drawn = false;
  let midLine = false;
  let finished = false;

  const clear = (): void => {
    if (drawn) write('stderr', CLEAR_LINE);
    drawn = false;
  };
  const draw = async (): Promise<void> => {
    if (Date.now() - started < QUIET_MILLISECONDS || !isTerminal('stderr')) return;
    const { layOutTable } = await import('./table');
    if (finished || midLine) return;
    const cell = `${SPINNER[frame++ % SPINNER.length]} ${message}`;
    const [line = []] = layOutTable({ columns: [{ title: '' }], rows: [[cell]] }, displayOf('stderr').columns - 1);
    write('stderr', CLEAR_LINE + line.map(textOf).join(''));
    drawn = true;
  };
  const emit = (event: WorkEvent): void => {
    if (event.type === 'progress') {
      message = event.total ? `${event.message} (${event.done ?? 0} of ${event.total})` : event.message;
    } else if (event.type === 'output' && event.text) {
      clear();
      const lines = stripVTControlCharacters(event.text).split(/\r\n|\r|\n/);
      write('stderr', lines.map(escapeText).join('\n'));
      midLine = lines.at(-1) !== '';
    }
  };

  const timer = setInterval(() => void draw(), FRAME_MILLISECONDS).unref();
  try {
    return await work(emit, clear);
  } finally {
    finished = true;
    clearInterval(timer);
    clear();
    if (midLine) write('stderr', '\n');
  }
}
