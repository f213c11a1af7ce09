interface Waiting<Request, Answer> {
  request: Request;
  resolve: (answer: Answer) => void;
  reject: (error: unknown) => void;
}

/**
 * Lets many rows each ask their own questions while git is started once per round: requests gather until the event
 * loop turns, and for as long as the round before them runs. `answerAll` answers in order, with an error for a failure.
 */
export function batched<Request, Answer>(
  answerAll: (requests: Request[]) => Promise<(Answer | Error)[]>,
): (request: Request) => Promise<Answer> {
  let waiting: Waiting<Request, Answer>[] = [];
  let running = false;

  async function runRounds(): Promise<void> {
    running = true;
    for (;;) {
      await new Promise(setImmediate);
      const round = waiting;
      if (round.length === 0) break;
      waiting = [];
      try {
        const answers = await answerAll(round.map(({ request }) => request));
        for (const [i, { resolve, reject }] of round.entries()) {
          const answer = answers[i] as Answer | Error;
          if (answer instanceof Error) reject(answer);
          else resolve(answer);
        }
      } catch (error) {
        for (const { reject } of round) reject(error);
      }
    }
    running = false;
  }

  return (request) =>
    new Promise((resolve, reject) => {
      waiting.push({ request, resolve, reject });
      if (!running) void runRounds();
    });
}

/** The value under `key`, made on first use. */
export function remembered<Key, Value>(values: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!values.has(key)) values.set(key, make());
  return values.get(key)!;
}
