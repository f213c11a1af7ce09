/** A copy of the set with the values put in or taken out. */
export function withMembers<Value>(set: ReadonlySet<Value>, values: Value[], present: boolean): Set<Value> {
  const next = new Set(set);
  for (const value of values) next[present ? 'add' : 'delete'](value);
  return next;
}

/** Groups keep the order in which they first appear. */
export function groupBy<Value, Key>(values: Value[], keyOf: (value: Value) => Key): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return groups;
}
