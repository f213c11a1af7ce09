const UNIT_SECONDS = { d: 86_400, h: 3600, m: 60, s: 1 };

/** The seconds in `90s`, `30m`, `12h` or `1d`, in either letter case. Anything else gives `undefined`. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit] = /^(\d{1,9}) ?([dhms])$/.exec(text.trim().toLowerCase()) ?? [];
  return unit ? Number(amount) * UNIT_SECONDS[unit as keyof typeof UNIT_SECONDS] : undefined;
}

/** In the largest unit that fits, rounded down: `3d`, `5h`, `40m`. */
export function formatDuration(seconds: number): string {
  const [unit, size] = Object.entries(UNIT_SECONDS).find(([, length]) => seconds >= length) ?? ['s', 1];
  return `${Math.max(0, Math.floor(seconds / size))}${unit}`;
}

/** How long ago an RFC 3339 time was. */
export function ageOf(time: string, now = Date.now()): string {
  return formatDuration((now - Date.parse(time)) / 1000);
}
