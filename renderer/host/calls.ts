import { QueryClient, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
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

interface ReadOptions<Answer> {
  enabled?: boolean;
  /** The answer is read again when this changes. The earlier one shows meanwhile. */
  version?: unknown;
  /** Never show an answer from an earlier time on screen. */
  fresh?: boolean;
  /** The milliseconds after which this answer is to be read again. */
  againAfter?(answer: Answer): number | false;
}

export function useRead<Name extends ProcedureName>(
  name: Name,
  input: ProcedureInput<Name>,
  { enabled = true, version, fresh, againAfter }: ReadOptions<ProcedureOutput<Name>> = {},
): UseQueryResult<ProcedureOutput<Name>> {
  const query = useQuery<ProcedureOutput<Name>>({
    queryKey: [name, input],
    queryFn: ({ signal }) => call(name, input, { signal }),
    enabled,
    refetchOnMount: version === undefined || 'always',
    refetchInterval: ({ state }) => (state.data && againAfter?.(state.data)) || false,
    ...(fresh && { gcTime: 0 }),
  });

  // A read under way is left to finish, or a busy repository would never get an answer.
  const { isFetching, refetch } = query;
  const askedFor = useRef(version);
  useEffect(() => {
    if (!enabled || isFetching || askedFor.current === version) return;
    askedFor.current = version;
    void refetch();
  }, [enabled, isFetching, refetch, version]);
  return query;
}

export function readAgain(...names: ProcedureName[]): Promise<unknown> {
  return Promise.all(names.map((name) => queryClient.invalidateQueries({ queryKey: [name] })));
}
