import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';

const DATE = '2027-01-01T00:00:00Z';
const PINNED = {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Fleet',
  GIT_AUTHOR_EMAIL: 'fleet@example.invalid',
  GIT_AUTHOR_DATE: DATE,
  GIT_COMMITTER_NAME: 'Fleet',
  GIT_COMMITTER_EMAIL: 'fleet@example.invalid',
  GIT_COMMITTER_DATE: DATE,
};

export type Git = (args: string[], options?: { input?: string; cwd?: string; env?: object }) => string;

/** Plain git with a fixed identity and clock, so that the same inputs give the same commits. */
export function gitIn(folder: string, base = {}): Git {
  return (args, { input, cwd = folder, env } = {}) =>
    execFileSync('git', args, {
      cwd,
      input,
      env: { ...process.env, ...PINNED, ...base, ...env },
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: Infinity,
    }).replace(/\n$/, '');
}

export function succeeds(step: () => unknown) {
  try {
    step();
    return true;
  } catch {
    return false;
  }
}

export const linesOf = (text: string) => text.split('\n').filter(Boolean);

export function worktreesOf(repo: string) {
  const fields = gitIn(repo)(['worktree', 'list', '--porcelain', '-z']).split('\0');
  return fields.filter((field) => field.startsWith('worktree ')).map((field) => field.slice('worktree '.length));
}

/** Runs `work` with a git that writes its objects to a throwaway folder. */
export function withScratchGit<Value>(repo: string, work: (git: Git, folder: string) => Value) {
  const folder = mkdtempSync(join(tmpdir(), 'agentwt-bench-objects-'));
  try {
    mkdirSync(join(folder, 'info'));
    const objects = gitIn(repo)(['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
    writeFileSync(join(folder, 'info/alternates'), `${objects}\n`);
    return work(gitIn(repo, { GIT_OBJECT_DIRECTORY: folder, GIT_OPTIONAL_LOCKS: '0' }), folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The tree of each merge, or undefined where it conflicts. */
export function mergeAll(git: Git, pairs: [string, string][]) {
  const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
  const records = git(['merge-tree', '--write-tree', '--stdin', '--name-only', '--no-messages'], { input }).split(
    '\0\0',
  );
  return pairs.map((_, i) => (records[i].startsWith('1\0') ? records[i].slice(2) : undefined));
}

/** The number in a subject such as "Fix it (#12)" or "Merge pull request #12 from …". */
export function pullRequestNumber(subject: string) {
  const match = /\(#(\d+)\)$|^Merge pull request #(\d+)/.exec(subject);
  return match?.[1] ?? match?.[2];
}

/** The head of each pull request that `source` has a ref for, by number, oldest first. */
export function pullRequestHeads(source: string) {
  const listed = gitIn(source)(['for-each-ref', '--format=%(refname) %(objectname)', 'refs/pull/*/head']);
  const heads = linesOf(listed).map((line): [string, string] => [line.split('/')[2], line.split(' ')[1]]);
  return new Map(heads.sort(([a], [b]) => Number(a) - Number(b)));
}
