import { execFile } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pLimit from 'p-limit';

const AGENTS_PER_REPOSITORY = 2;
const EDITS_PER_COMMIT = 4;

/**
 * Until the deadline, each agent adds a worktree, edits, commits, rebases, lands every other branch, and removes it.
 * Agents of one repository take turns at git, so a command that fails has failed because of someone else.
 */
export async function simulateAgents(repos: string[], agents: number, deadline: number, pauseMs: number) {
  const tally = { commands: 0, failures: [] as string[] };
  const turns = repos.map(() => pLimit(1));
  const run = Date.now().toString(36);

  async function work(agent: number) {
    const place = Math.floor(agent / AGENTS_PER_REPOSITORY) % repos.length;
    const repo = repos[place];
    const git = (cwd: string, ...args: string[]) =>
      turns[place](async () => {
        tally.commands++;
        await promisify(execFile)('git', args, { cwd }).catch((error) => tally.failures.push(error.message));
      });
    const pause = () => sleep(pauseMs * (0.5 + Math.random()));

    for (let round = 0; Date.now() < deadline; round++) {
      const branch = `claude/agent-${run}-${agent}-${round}`;
      const tree = join(`${repo}-wt`, branch);
      const edit = () => {
        const file = join(tree, 'agents', run, `${agent}`, `${round}.txt`);
        mkdirSync(dirname(file), { recursive: true });
        appendFileSync(file, `${Math.random()}\n`);
      };
      await pause();
      await git(repo, 'worktree', 'add', '-q', '-b', branch, tree, 'main~1');
      for (let commit = 0; commit < 2; commit++) {
        for (let i = 0; i < EDITS_PER_COMMIT; i++) {
          edit();
          // The last picture is to hold work in progress too.
          if (Date.now() > deadline) return;
          await pause();
        }
        for (const args of [['status'], ['add', '-A'], ['commit', '-qm', branch]]) await git(tree, ...args);
      }
      await git(tree, 'rebase', '-q', 'main');
      await pause();
      if (round % 2 === 0) await git(repo, 'merge', '-q', '--no-edit', branch);
      await pause();
      await git(repo, 'worktree', 'remove', tree);
      await git(repo, 'branch', '-qD', branch);
    }
  }

  await Promise.all(Array.from({ length: agents }, (_, agent) => work(agent)));
  return tally;
}
