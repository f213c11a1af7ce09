import type { Build } from './builds';
import { type Contender, type Sample, summarize, type Timing } from './timing';

export const INTERFACES = {
  cli: 'Command line',
  window: 'Window',
  http: 'HTTP',
  mcp: 'MCP',
  git: 'Plain git',
  peer: 'Peer',
};
export type Via = keyof typeof INTERFACES;

export interface Trial {
  via: Via;
  build?: Build;
  /** Throws if an answer is wrong. Gives a sample for each feature that it went through. */
  run(): Promise<Record<string, Sample>>;
}

/** `name` is the feature. `size` is the fleet's, and absent for pull requests. */
export type Figure = Timing & { via: Via; side?: Build['side']; size?: number };

/** Beside work this long, what a warm-up saves is lost in the noise. */
const NEEDS_NO_WARM_UP_MS = 2000;
/** Another program that takes this long is run only once. */
const SLOW_YARDSTICK_MS = 10_000;

const longestOf = (samples: Record<string, Sample> = {}) =>
  Math.max(...Object.values(samples).map(({ wallMs }) => wallMs));

/** Medians of `runs`. The trials take turns, so that a noisy moment hits all alike. */
export async function runTrials(trials: Trial[], runs: number): Promise<Figure[]> {
  const taken = trials.map((): Record<string, Sample>[] => []);
  for (let round = 0; round <= runs; round++) {
    for (const [i, { run, build }] of trials.entries()) {
      if (taken[i].length === runs || (!build && longestOf(taken[i][0]) > SLOW_YARDSTICK_MS)) continue;
      const samples = await run();
      if (round > 0 || longestOf(samples) > NEEDS_NO_WARM_UP_MS) taken[i].push(samples);
    }
  }
  return trials.flatMap(({ via, build }, i) =>
    Object.keys(taken[i][0]).map((name) => ({
      ...summarize(
        name,
        taken[i].map((samples) => samples[name]),
      ),
      via,
      side: build?.side,
    })),
  );
}

/** Another program, whose answer is not ours to check. */
export function yardstick(via: 'git' | 'peer', { name, sample }: Contender): Trial {
  return { via, run: async () => ({ [name]: await sample() }) };
}
