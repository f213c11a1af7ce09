const UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

/** "812 B", "4.1 MB" or "230 MB". */
export function formatBytes(bytes: number): string {
  let [amount, unit] = [bytes, 0];
  for (; amount >= 999.5 && unit < UNITS.length - 1; unit++) amount /= 1000;
  return `${amount.toFixed(unit > 0 && amount < 9.95 ? 1 : 0)} ${UNITS[unit]}`;
}
