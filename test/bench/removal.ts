// npm run bench -- removal [RUNS] [SOURCE]
// With SOURCE, a clone of that repository stands in for the small one that is made otherwise.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CLI } from '../support/cli';
import { sandbox } from '../support/isolate';
import { Checkout, makeRepo } from '../support/repo';
import { command, type Contender, printTarget, printTimings, timeSideBySide } from './support/timing';

const [runs = '5', source] = process.argv.slice(2);
const WORKTREES = 50;

function makeProject() {
  if (!source) return makeRepo();
  const repo = new Checkout(join(sandbox(), 'shop'));
  execFileSync('git', ['clone', '-q', '--no-hardlinks', resolve(source), repo.path]);
  return repo;
}

const repo = makeProject();
repo.commit({ '.gitignore': 'node_modules/\n' });
const cli = (...args: string[]) => [process.execPath, CLI, ...args, '--yes'];
const run = ([program, ...args]: string[]) => execFileSync(program, args, { cwd: repo.path, stdio: 'pipe' });
const timed = (name: string, argv: string[], prepare: () => unknown): Contender => ({
  ...command(name, argv, { cwd: repo.path }),
  prepare: async () => {
    await prepare();
    execFileSync('sync');
  },
});

let landings = 0;
function addLanded(branch: string) {
  const worktree = repo.worktree(branch);
  worktree.commit({ [`change-${++landings}.txt`]: `${landings}\n` });
  repo.squash(branch);
  return worktree;
}

/** 50,000 files in 6,250 folders, about as deep and as small as those of real packages. */
function addHeavy(branch: string) {
  repo.tryGit('branch', '-D', branch);
  const { path } = addLanded(branch);
  for (let i = 0; i < 50_000; i++) {
    const folder = join(
      path,
      'node_modules',
      `package-${Math.floor(i / 40)}`,
      ['', 'lib', 'lib/util', 'dist', 'types'][Math.floor(i / 8) % 5],
    );
    if (i % 8 === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file-${i}.js`), `export default ${i};\n`);
  }
}

function addMany() {
  for (let i = 0; i < WORKTREES; i++) addLanded(`task-${i}`);
}

// Each contender works on what the one before it left.
const heavy = await timeSideBySide(
  [
    timed('git worktree remove --force', ['git', 'worktree', 'remove', '--force', `${repo.path}-wt/heavy`], () =>
      addHeavy('heavy'),
    ),
    timed('agentwt remove', cli('remove', 'heavy'), () => addHeavy('heavy')),
    timed('agentwt archive restore', cli('archive', 'restore', 'heavy'), () => {}),
    timed('agentwt archive slim', cli('archive', 'slim', 'heavy'), () => run(cli('remove', 'heavy'))),
    timed('agentwt archive purge', cli('archive', 'purge', 'heavy'), () => {
      run(cli('archive', 'purge', 'heavy'));
      addHeavy('heavy');
      run(cli('remove', 'heavy'));
    }),
  ],
  Number(runs),
);
await printTimings('One worktree with 50,000 ignored files', heavy);

repo.git('branch', '-D', 'heavy');
const loop = `for i in $(seq 0 ${WORKTREES - 1}); do "$@" "task-$i" || exit 1; done`;
const many = await timeSideBySide(
  [
    timed(`${WORKTREES} times agentwt remove`, ['sh', '-c', loop, 'sh', ...cli('remove', '--delete-branch')], addMany),
    timed('agentwt clean', cli('clean'), addMany),
  ],
  Math.min(Number(runs), 3),
);
await printTimings(`${WORKTREES} landed worktrees`, many);

for (const [slow, fast] of [heavy, many])
  printTarget(`${fast.name} against ${slow.name}`, slow.wallMs / fast.wallMs, { atLeast: 2 });
