import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { promisify } from 'node:util';
import { render } from '../../../main/hosts/cli/print';

export interface Sample {
  wallMs: number;
  /** Of the whole process tree. */
  cpuMs?: number;
  /** Of its largest process. */
  peakMb?: number;
}

export interface Contender {
  name: string;
  /** Runs before each sample, and is not timed. */
  prepare?: () => unknown;
  sample: () => Promise<Sample>;
}

export type Timing = Sample & { name: string; fastestMs: number; slowestMs: number };

const WITH_MEMORY = process.platform === 'linux' && existsSync('/usr/bin/time') ? '/usr/bin/time -f "peak %M"' : '';

/** A whole process. The shell times it, so that our own cost of starting one is left out. */
export async function timeProcess(
  argv: string[],
  { cwd = process.cwd(), accept = [0], env = {}, output = devNull } = {},
): Promise<Sample> {
  const script = `TIMEFORMAT='took %3R %3U %3S'; time ${WITH_MEMORY} "$@" >"$0" </dev/null; echo "exit $?" >&2`;
  const options = { cwd, env: { ...process.env, LC_NUMERIC: 'C', ...env }, maxBuffer: Infinity };
  const { stderr } = await promisify(execFile)('bash', ['-c', script, output, ...argv], options);
  const [peak, wall, user, system, code] = /(?:peak (\d+)\n)?took (\S+) (\S+) (\S+)\nexit (\d+)\n$/
    .exec(stderr)!
    .slice(1)
    .map(Number);
  if (!accept.includes(code)) throw new Error(`${argv.join(' ')} failed: ${stderr}`);
  return { wallMs: wall * 1000, cpuMs: (user + system) * 1000, peakMb: peak / 1024 || undefined };
}

export function command(name: string, argv: string[], options = {}): Contender {
  return { name, sample: () => timeProcess(argv, options) };
}

/** Work in this process, such as a request to a running server. */
export async function timeTask<Answer>(work: () => Promise<Answer>) {
  const started = performance.now();
  const answer = await work();
  return { answer, sample: { wallMs: performance.now() - started } };
}

/** `share` is 0.5 for the median. */
export function percentile(values: number[], share: number) {
  return [...values].sort((a, b) => a - b)[Math.max(0, Math.ceil(values.length * share) - 1)];
}

/** Medians, after one round to warm up. The contenders take turns, so that a noisy moment hits all alike. */
export async function timeSideBySide(contenders: Contender[], runs = 5): Promise<Timing[]> {
  const samples = contenders.map((): Sample[] => []);
  for (let round = 0; round <= runs; round++) {
    for (const [i, { prepare, sample }] of contenders.entries()) {
      await prepare?.();
      const taken = await sample();
      if (round > 0) samples[i].push(taken);
    }
  }
  return contenders.map(({ name }, i) => summarize(name, samples[i]));
}

export function summarize(name: string, samples: Sample[]): Timing {
  const all = (key: keyof Sample) => samples.flatMap((sample) => sample[key] ?? []);
  const [wallMs, cpuMs, peakMb] = (['wallMs', 'cpuMs', 'peakMb'] as const).map((key) => percentile(all(key), 0.5));
  return { name, wallMs, cpuMs, peakMb, fastestMs: Math.min(...all('wallMs')), slowestMs: Math.max(...all('wallMs')) };
}

export async function printTimings(title: string, timings: Timing[]) {
  const figure = (value?: number) => value?.toFixed(0);
  const figures = ['median ms', 'range', 'cpu ms', 'peak MB'].map((heading) => ({
    title: heading,
    align: 'right' as const,
  }));
  const rows = timings.map(({ name, wallMs, fastestMs, slowestMs, cpuMs, peakMb }) => [
    name,
    figure(wallMs),
    `${figure(fastestMs)}–${figure(slowestMs)}`,
    figure(cpuMs),
    figure(peakMb),
  ]);
  const table = { columns: [{ title: '' }, ...figures], rows };
  console.log(await render(['', title, table], { columns: Infinity, color: false }));
}

/** Says whether a ratio reaches its target. A target that is missed is reported, and fails nothing. */
export function printTarget(what: string, ratio: number, bound: { atLeast: number } | { atMost: number }) {
  const [met, goal] =
    'atLeast' in bound
      ? [ratio >= bound.atLeast, `at least ${bound.atLeast}`]
      : [ratio <= bound.atMost, `at most ${bound.atMost}`];
  console.log(`${met ? 'met   ' : 'MISSED'}  ${what}: ${ratio.toFixed(2)}× (target: ${goal}×)`);
  return { what, ratio, ...bound, met };
}
