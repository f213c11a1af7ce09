/** The value under `key`, made on first use. */
export function remembered<Key, Value>(
  values: Pick<Map<Key, Value>, 'has' | 'get'> & { set(key: Key, value: Value): unknown },
  key: Key,
  make: () => Value,
): Value {
  if (!values.has(key)) values.set(key, make());
  return values.get(key)!;
}
