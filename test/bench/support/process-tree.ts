import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { percentile } from './timing';

const TICK_MS = 10;

function readProc(pid: number | string, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** A process and all below it, on Linux. CPU time includes that of children that have ended. */
export function processTree(root: number) {
  const all = readdirSync('/proc').flatMap((pid) => {
    const [, name, rest] = /^\d+ \((.*)\) (.*)/s.exec(/^\d+$/.test(pid) ? readProc(pid, 'stat') : '') ?? [];
    if (!rest) return [];
    const fields = rest.split(' ').map(Number);
    const cpuMs = fields.slice(11, 15).reduce((sum, ticks) => sum + ticks * TICK_MS, 0);
    return { pid: Number(pid), parent: fields[1], name, cpuMs };
  });
  const tree = all.filter(({ pid }) => pid === root);
  for (const { pid } of tree) tree.push(...all.filter(({ parent }) => parent === pid));
  return tree;
}

export const cpuMsOf = (root: number) => processTree(root).reduce((sum, { cpuMs }) => sum + cpuMs, 0);

/** Proportional set size, so that a page that several processes share counts once. */
export const ownMemoryMbOf = (pid: number) =>
  Number(/^Pss: +(\d+)/m.exec(readProc(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024;

export const memoryMbOf = (root: number) => processTree(root).reduce((sum, { pid }) => sum + ownMemoryMbOf(pid), 0);

export async function sampleUntil<Sample>(deadline: number, everyMs: number, read: () => Sample) {
  const samples: Sample[] = [];
  do {
    samples.push(read());
    await sleep(everyMs);
  } while (Date.now() < deadline);
  return samples;
}

/** The median of each fifth of a run, which shows whether it is flat. */
export function describeTrend(samples: number[]) {
  const size = Math.ceil(samples.length / 5);
  const fifths = Array.from({ length: Math.ceil(samples.length / size) }, (_, i) =>
    samples.slice(i * size, (i + 1) * size),
  );
  return fifths.map((part) => percentile(part, 0.5).toFixed(0)).join(' → ');
}

/** Says whether a figure keeps to its limit. One that does not fails the run. */
export function printLimit(what: string, value: number, limit: number, unit = '') {
  if (!(value <= limit)) process.exitCode = 1;
  console.log(
    `${value <= limit ? 'met   ' : 'MISSED'}  ${what}: ${Number(value.toFixed(2))}${unit} (at most ${limit}${unit})`,
  );
}
