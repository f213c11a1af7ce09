import { keepPreviousData, QueryClient, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { AgentwtError } from '../../shared/errors';
import type { ProcedureInput, ProcedureName, ProcedureOutput } from '../../shared/procedures';
import type { AppEvent, Transport, WorkEvent } from '../../shared/transport';

// Answers go stale through the host's events, never with time, and the host is local even when the network is down.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Infinity, gcTime: 60_000, retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

let transport: Transport;

export function connect(injected: Transport): void {
  transport = injected;
}

export function desktop(): Transport['desktop'] {
  return transport.desktop;
}

export function onHostEvent(listener: (event: AppEvent) => void): () => void {
  return transport.subscribe(listener);
}

export interface CallOptions {
  signal?: AbortSignal;
  onWork?: (event: WorkEvent) => void;
}

/** An aborted call still settles with the host's answer, as an operation may have done part of its work. */
export async function call<Name extends ProcedureName>(
  name: Name,
  input: ProcedureInput<Name>,
  { signal, onWork }: CallOptions = {},
): Promise<ProcedureOutput<Name>> {
  const id = crypto.randomUUID();
  const cancel = () => transport.cancel(id);
  signal?.addEventListener('abort', cancel);
  const stopListening =
    onWork && onHostEvent((event) => event.type === 'work' && event.call === id && onWork(event.event));
  try {
    const result = await transport.call(name, input, id);
    if (result.ok) return result.value;
    throw new AgentwtError(result.error.code, result.error.message, result.error.remedy);
  } finally {
    signal?.removeEventListener('abort', cancel);
    stopListening?.();
  }
}

interface ReadOptions {
  enabled?: boolean;
  /** The answer is read again when this changes. The earlier one shows meanwhile. */
  version?: unknown;
  /** Read again each time that it comes on screen. */
  fresh?: boolean;
}

export function useRead<Name extends ProcedureName>(
  name: Name,
  input: ProcedureInput<Name>,
  { enabled, version, fresh }: ReadOptions = {},
): UseQueryResult<ProcedureOutput<Name>> {
  const subject = JSON.stringify(input);
  return useQuery<ProcedureOutput<Name>>({
    queryKey: [name, subject, version],
    queryFn: ({ signal }) => call(name, input, { signal }),
    placeholderData: (data, query) => (query?.queryKey[1] === subject ? keepPreviousData(data) : undefined),
    enabled,
    ...(fresh && { gcTime: 0 }),
  });
}

export function readAgain(...names: ProcedureName[]): Promise<unknown> {
  return Promise.all(names.map((name) => queryClient.invalidateQueries({ queryKey: [name] })));
}
