// Each operation through the command line and the window, beside plain git. HTTP and MCP change nothing.
import assert from 'node:assert/strict';
import type { OperationReport } from '../../../shared/operations';
import { shellCommand } from '../../../shared/text';
import type { Build } from '../support/builds';
import type { CheckedFleet } from '../support/checked-fleet';
import { FleetGuard } from '../support/fleet-guard';
import { askCli } from '../support/hosts';
import { type Sample, timeProcess } from '../support/timing';
import { runTrials, type Trial, type Via } from '../support/trials';
import { type AppWindow, withWindow } from '../support/window';
import { type Scenario, scenariosOn, type Step } from './scenarios';

interface Operator {
  via: Via;
  build?: Build;
  act(step: Step, previous?: OperationReport): Promise<{ answer?: OperationReport; sample: Sample }>;
  /** Not timed. */
  afterChange?(): Promise<void>;
}

function plainGit(repo: string): Operator {
  const script = ({ git }: Step) => git.map((args) => shellCommand('git', ...args)).join(' && ');
  return {
    via: 'git',
    act: async (step) => ({ sample: await timeProcess(['sh', '-c', script(step)], { cwd: repo }) }),
  };
}

function commandLine(build: Build, repo: string): Operator {
  return { via: 'cli', build, act: ({ args }) => askCli(build, repo, [...args, '--yes']) };
}

/** The two calls that a dialog waits for: the plan, and carrying it out. */
function inWindow(build: Build, repo: string, { ask, caughtUp }: AppWindow): Operator {
  const act: Operator['act'] = async ({ name, input }, previous) => {
    const planned = await ask(name, { repo, ...input(previous) });
    const confirm = planned.answer.plan.items.map(({ fingerprint }) => fingerprint);
    const { answer, sample } = await ask(name, { repo, ...input(previous), confirm });
    return { answer, sample: { wallMs: planned.sample.wallMs + sample.wallMs } };
  };
  return { via: 'window', build, act, afterChange: caughtUp };
}

function trialOf({ prepare, steps }: Scenario, { via, build, act, afterChange }: Operator, guard: FleetGuard): Trial {
  const run = async () => {
    const samples: Record<string, Sample> = {};
    let previous: OperationReport | undefined;
    prepare?.();
    for (const step of steps) {
      await afterChange?.();
      const { answer, sample } = await act(step, previous);
      if (answer) assert(answer.ok && answer.state === 'applied', `${step.feature}: ${JSON.stringify(answer)}`);
      step.verify();
      [samples[step.feature], previous] = [sample, answer];
    }
    await afterChange?.();
    guard.putBack();
    return samples;
  };
  return { via, build, run };
}

export async function timeOperations({ repo, builds, interfaces, runs }: CheckedFleet) {
  const guard = new FleetGuard(repo);
  try {
    const scenarios = scenariosOn(builds[0].document, guard.state);
    const time = (operators: Operator[]) =>
      runTrials(
        scenarios.flatMap((scenario) => operators.map((operator) => trialOf(scenario, operator, guard))),
        runs,
      );
    const onCommandLine = interfaces.includes('cli') ? builds.map((build) => commandLine(build, repo)) : [];
    const figures = await time([...onCommandLine, plainGit(repo)]);
    // An open window reads the repository after every change, so each has the fleet to itself.
    for (const build of interfaces.includes('window') ? builds : [])
      figures.push(...(await withWindow(build, repo, (window) => time([inWindow(build, repo, window)]))));
    return figures;
  } finally {
    await guard.release();
  }
}
