import fc from 'fast-check';

/** Quick and seeded. `AGENTWT_TEST_FUZZ=50` makes fifty times the runs, from a new seed. */
export function runs(amount: number) {
  const times = Number(process.env.AGENTWT_TEST_FUZZ);
  return times ? { numRuns: amount * times } : { numRuns: amount, seed: 1 };
}

/** The same value with one part, at any depth, dropped or replaced by any JSON. */
export function withOneFault(value: unknown): fc.Arbitrary<unknown> {
  const junk = fc.oneof(fc.constantFrom(undefined, null, '', -1, 1e308, [], {}), fc.jsonValue({ maxDepth: 1 }));
  const paths = (inner, path: string[] = []): string[][] => [
    path,
    ...(typeof inner === 'object' && inner
      ? Object.keys(inner).flatMap((key) => paths(inner[key], [...path, key]))
      : []),
  ];
  const replace = (inner, [key, ...rest]: string[], by) =>
    key === undefined ? by : Object.assign(structuredClone(inner), { [key]: replace(inner[key], rest, by) });
  return fc.tuple(fc.constantFrom(...paths(value)), junk).map(([path, by]) => replace(value, path, by) ?? null);
}

/** A file as a crash, a full disk or a bad sector leaves it. */
export function withBrokenBytes(text: string): fc.Arbitrary<Buffer> {
  const bytes = Buffer.from(text);
  return fc
    .tuple(fc.nat(bytes.length), fc.uint8Array({ maxLength: 8 }), fc.boolean())
    .map(([at, junk, cut]) =>
      Buffer.concat([bytes.subarray(0, at), junk, bytes.subarray(cut ? Infinity : at + junk.length)]),
    );
}

/** A file of JSON lines, with either kind of damage. */
export function damagedLines(...records: unknown[]): fc.Arbitrary<string | Buffer> {
  const textOf = (all: unknown[]) => all.map((record) => `${JSON.stringify(record)}\n`).join('');
  const faulty = records.map((record, i) =>
    withOneFault(record).map((fault) => textOf(records.map((other, j) => (i === j ? fault : other)))),
  );
  return fc.oneof(withBrokenBytes(textOf(records)), fc.oneof(...faulty));
}

export function madeOf(...pieces: string[]): fc.Arbitrary<string> {
  return fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 4 }).map((all) => all.join(''));
}

/** Text that looks like the separators and headers of git's output. It can name a file. */
export const oddText = madeOf(...'\n\t "\\:01?#-€𝄞\u00a0\u2028', ' missing\n', '@{0}', 'branch ', '\ndiff --git ');
