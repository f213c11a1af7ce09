import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Blobs } from '../../main/git/blobs';
import { AgentwtError } from '../../shared/errors';
import { shellCommand } from '../../shared/text';
import { landed } from '../archive/scene';
import { call, rowOf } from '../support/call';
import { sandbox } from '../support/isolate';
import { setEnv } from '../support/new-git';
import { plan } from '../support/operate';
import { installProgram } from '../support/programs';
import { lines, makeRepo } from '../support/repo';

const GIT = shellCommand(execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim());
const FAULTS = {
  hangs: 'exec sleep 60',
  'is killed': 'kill -KILL $$',
  'fails without a word': 'exit 128',
  'dies in mid-answer': `${GIT} "$@" | { dd bs=1 count=9 2>/dev/null; kill -KILL $$; }`,
};
const COMMANDS = ['worktree', 'for-each-ref', 'status', 'rev-list', 'log', 'diff-tree', 'merge-tree'];

/** From now on `git COMMAND` runs `script`. Returns what says whether it has. */
function breakGit(command, script) {
  const mark = join(sandbox(), 'broke');
  rmSync(mark, { force: true });
  installProgram(
    'git',
    `case " $* " in *" ${command} "*) echo $$ >> ${shellCommand(mark)}; ${script};; esac\nexec ${GIT} "$@"`,
  );
  return () => existsSync(mark) && readFileSync(mark, 'utf8');
}

function shop() {
  const repo = makeRepo({ 'a.txt': lines(), 'b.txt': lines() });
  landed(repo, 'edited').write({ 'next.txt': 'the next task\n' });
  const cart = repo.worktree('cart');
  cart.commit({ 'a.txt': lines({ 1: 'cart' }) });
  repo.worktree('tax').commit({ 'a.txt': lines({ 1: 'tax' }) });
  repo.commit({ 'a.txt': lines({ 20: 'main' }) });
  return { repo, cart };
}

/** The answer, or `undefined` for an error that names git. */
function unlessGitFailed(answer) {
  return answer.catch((error) => {
    expect(error).toBeInstanceOf(AgentwtError);
    expect(error.message).toMatch(/git/);
  });
}

test.for(Object.entries(FAULTS))('when git %s, status says unknown and remembers nothing', async ([name, script]) => {
  const { repo } = shop();
  const sound = await call(repo, 'status', { cache: false });
  // Each hang costs its timeout, so two stand for the single calls and one for the long-lived processes.
  for (const command of name === 'hangs' ? ['worktree', 'status', 'merge-tree'] : COMMANDS) {
    setEnv('AGENTWT_HOME', join(sandbox(), `data-${command}`));
    const broke = breakGit(command, script);
    if (name === 'hangs') setEnv('AGENTWT_GIT_TIMEOUT', '2');
    const document = await unlessGitFailed(call(repo, 'status'));
    expect(broke(), command).toBeTruthy();
    if (document) {
      expect(document.findings.join(), command).toMatch(/git/);
      for (const row of document.rows) {
        expect(row.unsafe_reasons, `${command}: ${row.label}`).not.toEqual([]);
        if (row.verdicts) expect(row.verdicts.state, command).toBe(rowOf(sound, row.id).verdicts.state);
      }
      const { order } = rowOf(document, 'cart');
      if (order !== null && !order?.undetermined) expect(order?.conflicts_with, command).toHaveLength(1);
    }
    breakGit('nothing', ':');
    setEnv('AGENTWT_GIT_TIMEOUT', '120');
    const { rows, findings } = await call(repo, 'status');
    const judged = (all) => all.map(({ verdicts, order }) => [verdicts, order?.conflicts_with]);
    expect([judged(rows), findings], command).toEqual([judged(sound.rows), []]);
  }
});

test.for(COMMANDS)('when git %s dies, no work is offered for removal, and no edit is called clear', async (command) => {
  const { repo, cart } = shop();
  breakGit(command, FAULTS['is killed']);
  const removal = await unlessGitFailed(plan(repo, 'remove', { targets: ['cart', 'edited'] }));
  for (const { refusals } of removal?.plan.items ?? []) expect(refusals).not.toEqual([]);
  expect((await unlessGitFailed(plan(repo, 'clean')))?.plan.items ?? []).toEqual([]);
  expect((await unlessGitFailed(call(cart, 'check', { files: ['a.txt'] })))?.outcome).not.toBe('clear');
  expect((await unlessGitFailed(call(cart, 'check', { files: ['next.txt'] })))?.outcome).not.toBe('clear');
});

test.for([
  ['hangs', FAULTS.hangs],
  ['dies at each start', FAULTS['is killed']],
  ['ends without an answer', 'exit 0'],
  ['dies in mid-answer', 'printf "5\\nsh"; kill -KILL $$'],
])('a long-lived git that %s fails every question, after a bounded number of starts', async ([, script]) => {
  const repo = makeRepo();
  const broke = breakGit('cat-file', script);
  setEnv('AGENTWT_GIT_TIMEOUT', '2');
  const blobs = new Blobs(() => ({ cwd: repo.path }));
  const answers = await Promise.allSettled(Array.from({ length: 200 }, () => blobs.read('HEAD:README.md')));
  await blobs.close();
  expect(new Set(answers.map(({ reason }) => reason?.code))).toEqual(new Set(['git_failed']));
  expect(broke().split('\n').length).toBeLessThan(40);
});

test('a long-lived git that dies once fails one question, and the others get their own answers', async () => {
  const repo = makeRepo({ a: 'A', b: 'B', c: 'C' });
  const once = shellCommand(join(sandbox(), 'once'));
  breakGit('cat-file', `if mkdir ${once}; then printf '1\\nA\\n1\\n'; kill -KILL $$; fi`);
  const blobs = new Blobs(() => ({ cwd: repo.path }));
  const answers = await Promise.allSettled(['a', 'b', 'c'].map((name) => blobs.read(`HEAD:${name}`)));
  await blobs.close();
  expect(answers.map(({ value, reason }) => reason?.code ?? String(value))).toEqual(['A', 'git_failed', 'C']);
});
