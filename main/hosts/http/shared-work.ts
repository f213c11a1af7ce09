import pLimit from 'p-limit';
import { busy } from './refusals';

export const MOST_RUNNING = 4;
export const MOST_REQUESTS = 256;

/**
 * Bounds the work that requests cause. Equal requests that wait share one answer, but none joins work that has begun,
 * so every answer is read after its request arrived.
 */
export class SharedWork<Answer> {
  private readonly inTurn = pLimit(MOST_RUNNING);
  private readonly waiting = new Map<string, Promise<Answer>>();
  private readonly latest = new Map<string, Promise<unknown>>();
  private requests = 0;

  async run(key: string, work: () => Promise<Answer>): Promise<Answer> {
    if (this.requests >= MOST_REQUESTS) throw busy('requests are waiting');
    this.requests++;
    try {
      return await (this.waiting.get(key) ?? this.enqueue(key, work));
    } finally {
      this.requests--;
    }
  }

  /** Equal work runs one at a time, which gathers a crowd into few readings. */
  private enqueue(key: string, work: () => Promise<Answer>): Promise<Answer> {
    const begin = (): Promise<Answer> => {
      this.waiting.delete(key);
      return work();
    };
    const answer = Promise.resolve(this.latest.get(key)).then(() => this.inTurn(begin));
    const ended: Promise<unknown> = Promise.allSettled([answer]).then(() => {
      if (this.latest.get(key) === ended) this.latest.delete(key);
    });
    this.waiting.set(key, answer);
    this.latest.set(key, ended);
    return answer;
  }
}
