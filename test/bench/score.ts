// npm run bench -- score MIRROR [COUNT]: the verdicts on a project's newest pull requests, checked with plain git.
import { join } from 'node:path';
import { sandbox } from '../support/isolate';
import { makePullRequestRepo } from './support/fleet';
import { askCli } from './support/hosts';
import { describeScore, scoreVerdicts } from './support/score';

const [mirror, count] = process.argv.slice(2);
if (!mirror) throw new Error('Usage: score MIRROR [COUNT]');
const repo = makePullRequestRepo(mirror, join(sandbox(), 'pulls'), count ? Number(count) : undefined);
const score = scoreVerdicts(repo, askCli(repo, 'status', '--no-order', '--no-cache'));
console.log(describeScore(score));
if (score.merged === 0 || score.falseProofs.length + score.provableMisses.length > 0) process.exitCode = 1;
