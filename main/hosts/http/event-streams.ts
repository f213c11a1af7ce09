import type { AppEvent } from '../../../shared/transport';
import { busy } from './refusals';

const MOST_STREAMS = 32;
const LONGEST_BACKLOG = 10_000;

interface Reader {
  backlog: Map<unknown, AppEvent>;
  wake?: () => void;
}

/** Sends events to each open window, one JSON document a line. */
export class EventStreams {
  private readonly readers = new Set<Reader>();
  /** Notices wait for the next window. */
  private readonly unheard: AppEvent[] = [];

  /** A window that falls behind gets only the newest reading of each repository. */
  send(event: AppEvent): void {
    if (event.type === 'notice' && this.readers.size === 0) this.unheard.push(event);
    for (const { backlog, wake } of this.readers) {
      backlog.set(event.type === 'repository' ? event.repository.path : event, event);
      if (backlog.size > LONGEST_BACKLOG) backlog.delete([...backlog.keys()].find((key) => typeof key !== 'string'));
      wake?.();
    }
  }

  open(): Response {
    if (this.readers.size >= MOST_STREAMS) throw busy('windows are open');
    const reader: Reader = { backlog: new Map(this.unheard.splice(0).map((event) => [event, event])) };
    this.readers.add(reader);
    const stream = new ReadableStream<Uint8Array>({
      // An empty line tells the window that it is connected.
      start: (controller) => controller.enqueue(Buffer.from('\n')),
      async pull(controller) {
        if (reader.backlog.size === 0) await new Promise<void>((wake) => (reader.wake = wake));
        controller.enqueue(
          Buffer.from([...reader.backlog.values()].map((event) => `${JSON.stringify(event)}\n`).join('')),
        );
        reader.backlog.clear();
      },
      cancel: () => void this.readers.delete(reader),
    });
    return new Response(stream, { headers: { 'Content-Type': 'application/x-ndjson', 'X-Accel-Buffering': 'no' } });
  }
}
