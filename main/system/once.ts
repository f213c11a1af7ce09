/** Starts `work` at the first call only, and never on the caller's stack, so that a long chain of them cannot overflow it. */
export function once<Value>(work: () => Promise<Value>): () => Promise<Value> {
  let started: Promise<Value> | undefined;
  return () => (started ??= Promise.resolve().then(work));
}
