import type { AppEvent, Bridge, Packed, Transport } from '../../shared/transport';

function unpack<Value>(packed: Packed<Value>): Value {
  return typeof packed === 'string' ? (JSON.parse(packed) as Value) : packed;
}

export function createDesktopTransport({ call, cancel, subscribe, desktop }: Bridge): Transport {
  const listeners = new Set<(event: AppEvent) => void>();
  let following: (() => void) | undefined;
  return {
    call: async (name, input, id) => unpack(await call(name, input, id)),
    cancel,
    subscribe(listener) {
      listeners.add(listener);
      following ??= subscribe((packed) => {
        const event = unpack(packed);
        listeners.forEach((each) => each(event));
      });
      return () => void listeners.delete(listener);
    },
    desktop,
  };
}
