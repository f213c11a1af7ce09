// npm run bench -- score MIRROR [COUNT]: the verdicts on a project's newest pull requests, checked with plain git.
import { join } from 'node:path';
import { sandbox } from '../support/isolate';
import { THIS_BUILD } from './support/builds';
import { checkFates } from './support/fates';
import { makePullRequestRepo } from './support/fleet';
import { askCli } from './support/hosts';
import { describeScore, scoreVerdicts } from './support/score';

const [mirror, count] = process.argv.slice(2);
if (!mirror) throw new Error('Usage: score MIRROR [COUNT]');
const repo = makePullRequestRepo(mirror, join(sandbox(), 'pulls'), count ? Number(count) : undefined);
const { answer: document } = await askCli(THIS_BUILD, repo, ['status', '--no-order', '--no-cache']);
const score = scoreVerdicts(repo, document);
const { reverted, partial, faults, doubts } = checkFates(repo, document);
console.log(describeScore(score));
console.log(
  `${reverted} reverted and ${partial} partial verdicts checked: ${faults.length} wrong, ${doubts.length} to look at`,
);
for (const line of [...faults, ...doubts]) console.log(`  ${line}`);
if (score.merged === 0 || score.falseProofs.length + score.provableMisses.length + faults.length > 0)
  process.exitCode = 1;
