// Verdicts on real pull requests, as branches of a bare repository.
import assert from 'node:assert/strict';
import { baseline } from '../support/baseline';
import { afresh, type Build } from '../support/builds';
import { askCli } from '../support/hosts';
import { peersOn } from '../support/peers';
import { command } from '../support/timing';
import { runTrials, type Trial, yardstick } from '../support/trials';
import { verdictsOf, verifyVerdicts } from '../support/verify';

export const onPulls = (count: number, what: string) => `${count} pull requests: ${what}`;

export async function timePulls(repo: string, count: number, builds: Build[], runs: number) {
  console.log(`\n${count} pull requests, checked with plain git:`);
  const trials: Trial[] = [];
  for (const build of builds.map(afresh)) {
    const ask = (...args: string[]) => askCli(build, repo, ['status', '--no-order', ...args]);
    const { answer: document } = await ask();
    const account = verifyVerdicts(repo, document, { withBaseline: build.side !== 'before' });
    console.log(`  ${build.side ? `${build.side}: ` : ''}${account}`);
    for (const [name, args] of Object.entries({ cold: ['--no-cache'], warm: [] })) {
      const run = async () => {
        const { answer, sample } = await ask(...args);
        assert.deepEqual(verdictsOf(answer), verdictsOf(document));
        return { [name]: sample };
      };
      trials.push({ via: 'cli', build, run });
    }
  }
  trials.push(
    yardstick('git', command('baseline list', baseline('list', repo))),
    ...peersOn(repo, { worktrees: false }).map((peer) => yardstick('peer', peer)),
  );
  return (await runTrials(trials, runs)).map((figure) => ({ ...figure, name: onPulls(count, figure.name) }));
}
